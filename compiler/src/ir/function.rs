//! The functions of the runtime that a plan can call.

use super::Type;

/// Calls a macro with the tables of functions, from which both back ends are built: first those that
/// give a value, then those that give a sequence.
///
/// A row is `Variant = path(parameters) access -> result`. The path is in the runtime, or in the
/// interpreter if it starts with `dynamic`. The [`Access`](crate::ir::Access) says what is passed
/// after the [`Parameter`](crate::ir::Parameter)s.
#[doc(hidden)]
#[macro_export]
macro_rules! with_functions {
    ($callback:ident) => {
        $callback! {
            [
                Open = Page::open(Text) Reading -> Result<Page>;
                OfSubtrees = Page::of_subtrees(Nodes) Page -> Result<Page>;
                Whole = Page::whole() Page -> Area;
                After = Area::after(Area, Area) Nothing -> Area;
                Before = Area::before(Area, Area) Nothing -> Area;

                Attribute = search::attribute(Node, Str) Page -> Option<Area>;
                StartTag = search::start_tag(Node) Page -> Area;
                FindWords = search::find_words(Str, Area) PageMut -> Option<Area>;
                Mentions = search::mentions(Str, Area) Page -> Bool;
                WholeWords = search::whole_words(Str, Area) Page -> Option<Area>;
                FirstAtWordStart = search::first_at_word_start(Str, Area) Page -> Option<Area>;
                LastWords = search::last_words(Str, Area) Page -> Option<Area>;
                LastAtWordEnd = search::last_at_word_end(Str, Area) Page -> Option<Area>;

                Document = dom::document() Page -> Node;
                Parent = dom::parent(Node) Page -> Option<Node>;
                ParentElement = dom::parent_element(Node) Page -> Option<Node>;
                PreviousElement = dom::previous_element_sibling(Node) Page -> Option<Node>;
                NextElement = dom::next_element_sibling(Node) Page -> Option<Node>;
                AttributeNode = dom::attribute(Node, Str) Page -> Option<Node>;
                AttributeValue = dom::attribute_value(Node, Str) Page -> Option<Text>;
                HasAttribute = dom::has_attribute(Node, Str) Page -> Bool;
                MayMention = dom::may_mention(Node, Str) Page -> Bool;
                HasName = dom::has_name(Node, TagName) Page -> Bool;
                IsElement = select::is_element(Node) Page -> Bool;
                IsText = select::is_text(Node) Page -> Bool;
                IsComment = select::is_comment(Node) Page -> Bool;
                IsInstruction = select::is_instruction(Node) Page -> Bool;
                IsDoctype = select::is_doctype(Node) Page -> Bool;
                Position = select::position(Node, Memo) Page -> Int;
                PositionFromEnd = select::position_from_end(Node, Memo) Page -> Int;
                TypePosition = select::type_position(Node, Memo) Page -> Int;
                TypePositionFromEnd = select::type_position_from_end(Node, Memo) Page -> Int;
                TextContains = select::text_contains(Node, Str, Memo) Page -> Bool;
                FitsSeries = select::fits_series(Int, Int, Int) Nothing -> Bool;
                Count = select::count(Nodes) Nothing -> Float;

                CollapsedText = take::collapsed_text(Area) PageMut -> Text;
                SourceText = take::source_text(Area) PageMut -> Text;
                NodeText = dom::text(Node) Page -> Text;
                AllText = take::all_text(Nodes) Page -> Text;
                OwnText = take::own_text(Node) Page -> Text;
                AllMarkup = take::all_markup(Nodes) Page -> Text;
                NamedValue = take::named_value(Node, Str) Page -> Text;
                NodeName = take::name(Node) Page -> Text;
                LocalName = take::local_name(Node) Page -> Text;
                JsonText = take::json_text(Json) Context -> Result<Text>;

                ReadJson = json::read(Text) Context -> Json;
                TypedObject = json::typed_object(Text, Str) Context -> Json;
                Member = json::member(Json, Str) Nothing -> Json;
                Child = json::child(Json, Str, Int) Nothing -> Json;
                JsonExists = json::exists(Json) Nothing -> Bool;
                IsArray = json::is_array(Json) Nothing -> Bool;
                Compare = json::compare(Json, Operator, Str) Nothing -> Bool;
                JsonString = json::string(Json) Nothing -> Text;
                Array = json::array(Jsons) Nothing -> Json;
                Object = json::object(Texts, Jsons) Nothing -> Json;
                ArrayLength = json::length(Json) Nothing -> Json;
                ReverseJson = json::reverse(Json) Nothing -> Json;
                Flatten = json::flatten(Json) Nothing -> Json;
                Keys = json::keys(Json) Nothing -> Json;
                Values = json::values(Json) Nothing -> Json;

                Absolute = filter::absolute(Text, Area) PageMut -> Text;
                Link = filter::link(Text, Area) PageMut -> Text;
                EncodedAbsolute = filter::encoded_absolute(Str, Str) Nothing -> Text;
                OwnUrl = filter::own_url() Context -> Text;
                BaseUrl = filter::base_url() Page -> Text;

                Unescape = filter::unescape(Text) Nothing -> Text;
                Trim = filter::trim(Text) Nothing -> Text;
                NormalizeSpace = filter::normalize_space(Text) Nothing -> Text;
                LowerCase = filter::lower_case(Text) Nothing -> Text;
                Replace = filter::replace(Text, Str, Str) Nothing -> Text;
                Translate = filter::translate(Str, Str, Str) Nothing -> Text;
                Join = filter::join(Texts, Str) Nothing -> Text;
                TextBefore = filter::before(Text, Str) Nothing -> Text;
                TextAfter = filter::after(Text, Str) Nothing -> Text;
                Substring = filter::substring(Text, Float, Float) Nothing -> Text;
                Length = filter::length(Str) Nothing -> Float;
                IsBlank = filter::is_blank(Str) Nothing -> Bool;
                Equals = filter::equals(Str, Str) Nothing -> Bool;
                Contains = filter::contains(Str, Str) Nothing -> Bool;
                StartsWith = filter::starts_with(Str, Str) Nothing -> Bool;
                EndsWith = filter::ends_with(Str, Str) Nothing -> Bool;
                HasWord = filter::has_word(Str, Str) Nothing -> Bool;
                HasCode = filter::has_code(Str, Str) Nothing -> Bool;
                IsMatch = Regex::is_match(Regex, Str) Nothing -> Bool;
                Matches = Regex::matches(Regex, TextRef) Nothing -> List<Text>;
                ReplaceMatches = Regex::replace(Regex, Text, Str) Nothing -> Text;

                Int = filter::int(Str, Str) Context -> Option<Int>;
                Float = filter::float(Str, Str) Context -> Option<Float>;
                Number = filter::number(Str, Str) Nothing -> Option<Float>;
                Index = filter::index(Str) Nothing -> Option<Int>;
                BoolOfText = filter::bool_of_text(Str) Nothing -> Bool;
                BoolOfFloat = filter::bool_of_float(OptionalFloat) Nothing -> Bool;
                IntOfFloat = filter::int_of_float(OptionalFloat) Nothing -> Option<Int>;
                IntOfBool = filter::int_of_bool(Bool) Nothing -> Option<Int>;
                FloatOfInt = filter::float_of_int(OptionalInt) Nothing -> Option<Float>;

                Decimal = filter::decimal(Str) Nothing -> Float;
                DecimalText = filter::decimal_text(Float) Nothing -> Text;
                IsNonzero = filter::is_nonzero(Float) Nothing -> Bool;
                Add = filter::add(Float, Float) Nothing -> Float;
                Subtract = filter::subtract(Float, Float) Nothing -> Float;
                Multiply = filter::multiply(Float, Float) Nothing -> Float;
                Divide = filter::divide(Float, Float) Nothing -> Float;
                Remainder = filter::remainder(Float, Float) Nothing -> Float;
                SameNumber = filter::same_number(Float, Float) Nothing -> Bool;
                Less = filter::less(Float, Float) Nothing -> Bool;
                AtMost = filter::at_most(Float, Float) Nothing -> Bool;
                Floor = filter::floor(Float) Nothing -> Float;
                Ceiling = filter::ceiling(Float) Nothing -> Float;
                Round = filter::round(Float) Nothing -> Float;
                Sum = filter::sum(Texts) Nothing -> Float;

                DynamicRegex = dynamic::regex(Str) Nothing -> Regex;
                DynamicJsonPath = dynamic::json_path(Str, Json) Nothing -> Json;
            ]
            [
                Children = dom::children(Node) Page -> Node;
                ChildElements = dom::child_elements(Node) Page -> Node;
                DescendantsOrSelf = dom::descendants_or_self(Node) Page -> Node;
                Ancestors = dom::ancestors(Node) Page -> Node;
                AncestorsOrSelf = dom::ancestors_or_self(Node) Page -> Node;
                FollowingSiblings = dom::following_siblings(Node) Page -> Node;
                PrecedingSiblings = dom::preceding_siblings(Node) Page -> Node;
                Following = dom::following(Node) Page -> Node;
                Preceding = dom::preceding(Node) Page -> Node;
                Attributes = dom::attributes(Node) Page -> Node;
                AllAncestors = select::all_ancestors(Nodes) Page -> Node;
                AllAncestorsOrSelf = select::all_ancestors_or_self(Nodes) Page -> Node;
                AllFollowingSiblings = select::all_following_siblings(Nodes) Page -> Node;
                AllPrecedingSiblings = select::all_preceding_siblings(Nodes) Page -> Node;
                AllFollowing = select::all_following(Nodes) Page -> Node;
                AllPreceding = select::all_preceding(Nodes) Page -> Node;
                AllDescendantsOrSelf = select::all_descendants_or_self(Nodes) Page -> Node;
                LaterElements = select::later_siblings(Node) Page -> Node;
                ChildrenWithin = select::children_within(Node, Node) Page -> Node;
                ElementsInside = select::elements_inside(Nodes) Page -> Node;
                NodesInside = select::nodes_inside(Nodes) Page -> Node;
                Outermost = select::outermost(Nodes) Page -> Node;
                InDocumentOrder = select::in_document_order(Nodes) Nothing -> Node;
                Reversed = select::reversed(Nodes) Nothing -> Node;
                WithIds = select::with_ids(Texts) Page -> Node;

                Elements = json::elements(Json) Nothing -> Json;
                Items = json::items(Json) Nothing -> Json;
                MembersMatching = json::members_matching(Json, Str) Nothing -> Json;

                DynamicCss = dynamic::css(Str, Nodes) Page -> Node;
                DynamicXpathNodes = dynamic::xpath_nodes(Str, Nodes) Page -> Node;
                DynamicXpathTexts = dynamic::xpath_texts(Str, Nodes) Page -> Text;
            ]
        }
    };
}

/// How an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    /// Text, as a `&str`.
    Str,
    /// Text, by value.
    Text,
    /// Text, by a reference that keeps its lifetime.
    TextRef,
    /// `bool`
    Bool,
    /// `i64`
    Int,
    /// `f64`
    Float,
    /// `Option<i64>`
    OptionalInt,
    /// `Option<f64>`
    OptionalFloat,
    /// An area.
    Area,
    /// A node.
    Node,
    /// A literal name.
    TagName,
    /// A literal comparison.
    Operator,
    /// A JSON value, by reference.
    Json,
    /// A regular expression, by reference.
    Regex,
    /// A memo, by reference.
    Memo,
    /// Items that are nodes.
    Nodes,
    /// Items that are text.
    Texts,
    /// Items that are JSON values.
    Jsons,
}

/// What a function takes after its arguments. Coming last, it is borrowed only once they are worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Nothing more.
    Nothing,
    /// The page.
    Page,
    /// The page, whose tape it may fill.
    PageMut,
    /// The caller's context.
    Context,
    /// How the plan reads pages, and the context.
    Reading,
}

/// How to call a function.
#[derive(Clone, Debug)]
pub struct Signature {
    /// Its path in the runtime.
    pub path: &'static [&'static str],
    /// How each argument is passed.
    pub parameters: &'static [Parameter],
    /// What follows them.
    pub access: Access,
    /// What it gives.
    pub result: Type,
}

macro_rules! declare {
    (
        [$($variant:ident = $($path:ident)::+ ($($parameter:ident),*) $access:ident -> $result:ident $(<$item:ident>)?;)*]
        [$($sequence:ident = $($its_path:ident)::+ ($($its_parameter:ident),*) $its_access:ident -> $its_item:ident;)*]
    ) => {
        declare! {
            $($variant = $($path)::+ ($($parameter),*) $access -> $result $(<$item>)?;)*
            $($sequence = $($its_path)::+ ($($its_parameter),*) $its_access -> Sequence<$its_item>;)*
        }
    };
    ($($variant:ident = $($path:ident)::+ ($($parameter:ident),*) $access:ident -> $result:ident $(<$item:ident>)?;)*) => {
        /// A function of the runtime.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Function {
            $(#[doc = concat!("`rt", $("::", stringify!($path),)+ "`")]
            $variant,)*
        }

        impl Function {
            /// How to call it.
            pub fn signature(self) -> Signature {
                match self {
                    $(Function::$variant => Signature {
                        path: &[$(stringify!($path)),+],
                        parameters: &[$(Parameter::$parameter),*],
                        access: Access::$access,
                        result: Type::$result $((Box::new(Type::$item)))?,
                    },)*
                }
            }
        }
    };
}
with_functions!(declare);
