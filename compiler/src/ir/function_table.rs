//! The functions of the runtime that a plan can call.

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
                OpenIfAny = Page::open_if_any(Text, Signs) Reading -> Result<Page>;
                OpenPart = Page::open_part(Text, Signs, Signs, Bool) Reading -> Result<Page>;
                IsGuessed = Page::is_guessed() Page -> Bool;
                ReadOn = Page::read_on(Signs) PageMut -> Result<Bool>;
                OpenWhole = take::open_whole(Text) Reading -> Result<Page>;
                Whole = Page::whole() Page -> Area;
                After = Area::after(Area, Area) Nothing -> Area;
                Before = Area::before(Area, Area) Nothing -> Area;

                Attribute = search::attribute(Node, Str) Page -> Option<Area>;
                FindWords = search::find_words(Str, Area) PageMut -> Option<Area>;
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
                IsSpelled = take::is_spelled(Node, Str) Page -> Bool;
                NameContains = take::name_contains(Node, Str) Page -> Bool;
                IsElement = select::is_element(Node) Page -> Bool;
                IsText = select::is_text(Node) Page -> Bool;
                IsComment = select::is_comment(Node) Page -> Bool;
                IsInstruction = select::is_instruction(Node) Page -> Bool;
                IsDoctype = select::is_doctype(Node) Page -> Bool;
                IsHtml = select::is_html(Node) Page -> Bool;
                IsInQuirksMode = select::is_in_quirks_mode(Node) Page -> Bool;
                Scope = select::scope(Node) Page -> Option<Node>;
                IsScope = select::is_scope(Node, Node) Page -> Bool;
                HasLanguage = select::has_language(Node, Str, Memo) Page -> Bool;
                Position = select::position(Node, Memo) Page -> Int;
                PositionFromEnd = select::position_from_end(Node, Memo) Page -> Int;
                TypePosition = select::type_position(Node, Memo) Page -> Int;
                TypePositionFromEnd = select::type_position_from_end(Node, Memo) Page -> Int;
                TextContains = select::text_contains(Node, Str) Page -> Bool;
                TextHolds = select::text_holds(Node, Str) Page -> Bool;
                CountNamed = select::count_named(Node, Int, Str) Page -> Float;
                NearestNamed = select::nearest_named(Node, Int, Str) Page -> Option<Node>;
                FarthestNamed = select::farthest_named(Node, Int, Str) Page -> Option<Node>;
                FitsSeries = select::fits_series(Int, Int, Int) Nothing -> Bool;
                Count = select::count(Nodes) Nothing -> Float;

                CollapsedText = take::collapsed_text(Area) PageMut -> Text;
                CollapsedNumeral = take::collapsed_numeral(Area) PageMut -> Text;
                LinkText = take::link_text(Area) PageMut -> Text;
                SourceText = take::source_text(Area) PageMut -> Text;
                NodeText = dom::text(Node) Page -> Text;
                NumeralText = take::numeral_text(Node) Page -> Text;
                TextStart = dom::text_start(Node, Int) Page -> Text;
                AllText = take::all_text(Nodes) Page -> Text;
                OwnText = take::own_text(Node) Page -> Text;
                AllMarkup = take::all_markup(Nodes) Page -> Text;
                NamedValue = take::named_value(Node, Str) Page -> Text;
                ReadableText = take::readable_text(Node, Memo) Page -> Text;
                PlainMarkup = take::plain_markup(Node) Page -> Text;
                SpelledAttribute = take::spelled_attribute(Node, Str) Page -> Option<Text>;
                NodeName = take::name(Node) Page -> Text;
                LocalName = take::local_name(Node) Page -> Text;
                JsonText = take::json_text(Json) Context -> Result<Text>;
                StrippedJsonText = take::stripped_json_text(Json) Context -> Result<Text>;
                JsonNumber = take::json_number(Json, Str) Context -> Option<Float>;

                ReadJson = json::read(Text) Context -> Json;
                LinkedGraph = json::linked_graph(Texts) Context -> Json;
                LinkedObject = json::linked_object(Texts, Str, Json) Nothing -> Json;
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
                AbsoluteUrl = filter::absolute_url(Str, Str, Str) Context -> Text;
                OwnUrl = filter::own_url() Context -> Text;
                BaseUrl = filter::base_url() Page -> Text;
                XmlBase = filter::xml_base(Node) Page -> Text;

                Unescape = filter::unescape(Text) Nothing -> Text;
                Trim = filter::trim(Text) Nothing -> Text;
                NormalizeSpace = filter::normalize_space(Text) Nothing -> Text;
                LowerCase = filter::lower_case(Text) Nothing -> Text;
                AsciiLowerCase = filter::ascii_lower_case(Text) Nothing -> Text;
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
                IsBacktrackingMatch = Backtracking::is_match(Backtracking, Str) Nothing -> Result<Bool>;
                Matches = Regex::matches(Regex, TextRef) Nothing -> List<Text>;
                ReplaceMatches = Regex::replace(Regex, Text, Str) Nothing -> Text;

                Int = filter::int(Str, Str) Context -> Option<Int>;
                Float = filter::float(Str, Str) Context -> Option<Float>;
                Number = filter::number(Str, Str) Nothing -> Option<Float>;
                FirstNumber = take::first_number(Texts, Str) Nothing -> Option<Float>;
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

                LooksLikeJson = Page::is_json_input(Str) Context -> Bool;
                OpenJson = walk::open_json(Text) Context -> Result<Page>;
                OpenMarkup = walk::open_markup(Text, DatumRef) Context -> Result<Page>;
                Sort = walk::sort(DatumRef, DatumRef) PageMut -> Bool;
                Outline = walk::outline() Page -> Text;
                Root = walk::root() Page -> Node;
                ParentNode = walk::parent(Node) Page -> Option<Node>;
                ParentOrSelf = walk::parent_or_self(Node) Page -> Node;
                MemberNode = walk::member(Node, DatumRef) Page -> Option<Node>;
                HasKey = walk::has_key(Node, DatumRef) Page -> Bool;
                NodeIndex = walk::index(Node) Page -> Int;
                Key = walk::key(Node) Page -> Datum;
                NodeValue = walk::value(Node) Page -> Datum;
                Tail = walk::tail(Node) Page -> Datum;
                InclusiveText = walk::inclusive_text(Node, Int, DatumRef, Bool) Page -> Datum;
                Property = walk::property(Node, Str) Page -> Option<Datum>;
                HasProperty = walk::has_property(Node, Str, DatumRef) Page -> Bool;
                FinishedValue = walk::finished_value(Node) Page -> Datum;
                FinishedProperty = walk::finished_property(Node, Str) Page -> Datum;
                ReplaceAll = Backtracking::replace(Backtracking, Text, Str) Nothing -> Result<Text>;
                EscapeGroups = datum::escape_groups(Text, Backtracking) Nothing -> Result<Text>;

                DatumOfText = datum::of_text(Text) Nothing -> Datum;
                DatumOfBool = datum::of_bool(Bool) Nothing -> Datum;
                DatumOfInt = datum::of_int(Int) Nothing -> Datum;
                ListDatum = datum::list(Data) Nothing -> Datum;
                ObjectDatum = datum::object(DatumRef, Data) Nothing -> Datum;
                OneOrList = datum::one_or_list(Data, DatumRef) Nothing -> Datum;
                IsOne = datum::is_one(Data) Nothing -> Bool;
                UnderName = datum::under_name(Datum, Data) Nothing -> List<Datum>;
                IsNull = Datum::is_null(DatumRef) Nothing -> Bool;
                Same = datum::same(DatumRef, DatumRef) Nothing -> Bool;
                IsAmong = datum::is_among(DatumRef, DatumRef) Nothing -> Bool;
                PassesFilter = datum::passes_filter(DatumRef, Str, DatumRef) Context -> Bool;
                AddToDatum = datum::add(Datum, Int) Nothing -> Datum;
                ToIndex = datum::to_index(DatumRef) Nothing -> Datum;
                IndexBound = datum::index_bound(DatumRef, Int, Int) Nothing -> Int;
                IsWithin = datum::is_within(Int, Int, Int) Nothing -> Bool;
                NoStartNode = datum::no_start_node(Str) Context -> Datum;

                TrimDatum = datum::trim(Datum) Nothing -> Datum;
                Lower = datum::lower(Datum) Nothing -> Datum;
                Upper = datum::upper(Datum) Nothing -> Datum;
                Capitalize = datum::capitalize(Datum) Nothing -> Datum;
                Slug = datum::slug(Datum) Nothing -> Datum;
                ReplaceNonAscii = datum::replace_non_ascii(Datum, Str) Nothing -> Datum;
                StripPrefix = datum::strip_prefix(Datum, Str) Nothing -> Datum;
                StripSuffix = datum::strip_suffix(Datum, Str) Nothing -> Datum;
                ReplaceInDatum = datum::replace_matches(Datum, Backtracking, Str) Nothing -> Result<Datum>;
                Substitute = datum::substitute(Datum, Backtracking, Str) Nothing -> Result<Datum>;
                Split = datum::split(Datum, Backtracking, DatumRef, Bool) Nothing -> Result<Datum>;
                SplitAll = datum::split_all(Datum, Backtracking, Bool) Nothing -> Result<Datum>;
                MultiplyInteger = datum::multiply(Datum, Int, Str) Context -> Datum;
                DivideInteger = datum::divide(Datum, Int, Str) Context -> Datum;
                TranslateDatum = datum::translate(DatumRef, DatumRef) Nothing -> Datum;
                OrDefault = datum::or_default(Datum, DatumRef) Nothing -> Datum;
                Finish = datum::finish(Datum) Nothing -> Datum;

                ToString = datum::to_string(Datum) Nothing -> Datum;
                ToInt = datum::to_int(DatumRef, Str) Context -> Datum;
                ToFloat = datum::to_float(DatumRef, Str) Context -> Datum;
                ToBoolean = datum::to_boolean(DatumRef) Nothing -> Bool;
                ToDuration = datum::to_duration(Datum, Str) Context -> Datum;
                ToTimestamp = datum::to_timestamp(Datum, Str) Context -> Datum;
                ToDateOfTimestamp = datum::to_date_of_timestamp(Datum, Str, Str) Context -> Datum;
                ToDatetime = datum::to_datetime(Datum, Str, Str, Str) Context -> Datum;
                ToTime = datum::to_time(Datum, Backtracking, Str, Str, Str) Context -> Result<Datum>;
                ToDate = datum::to_date(Datum, Backtracking, Str, DatumRef, Str, Str) Context -> Result<Datum>;
                ToNamedDay = datum::to_named_day(Datum, DatumRef, DatumRef, Str, Str) Context -> Datum;

                Within = datum::field::within(Datum, Float, Float) Nothing -> Datum;
                FirstGroup = datum::field::first_group(Datum, Backtracking) Nothing -> Result<Datum>;
                FieldToString = datum::field::to_string(Datum, Str) Context -> Datum;
                FieldToInt = datum::field::to_int(DatumRef, Str) Context -> Datum;
                FieldToFloat = datum::field::to_float(DatumRef, Str) Context -> Datum;
                FieldToBool = datum::field::to_bool(DatumRef) Nothing -> Bool;
                MultiplyField = datum::field::multiply(Datum, DatumRef) Nothing -> Datum;
                DivideField = datum::field::divide(Datum, DatumRef) Nothing -> Datum;
                DefaultIfEmpty = datum::field::or_default(Datum, DatumRef, DatumRef) Nothing -> Datum;

                WithoutSuffix = datum::function::strip_suffix(Datum, DatumRef) Nothing -> Datum;
                WithoutPrefix = datum::function::strip_prefix(Datum, DatumRef) Nothing -> Datum;
                Concatenate = datum::function::concatenate(Data) Nothing -> Text;
                PathParts = datum::function::path_parts(Datum, DatumRef) Nothing -> Datum;
                DateAtTime = datum::function::date_at_time(DatumRef, DatumRef, DatumRef, DatumRef, DatumRef, Str) Context -> Datum;
                IfContains = datum::function::if_contains(DatumRef, DatumRef, Datum, Datum) Nothing -> Datum;
                IfSame = datum::function::if_same(DatumRef, DatumRef, Datum, Datum, Datum) Nothing -> Datum;
                IfTrue = datum::function::if_true(DatumRef, Datum, Datum) Nothing -> Datum;
                Longest = datum::function::longest(Data) Nothing -> Datum;
                FirstWithContent = datum::function::first_with_content(Data) Nothing -> Datum;
                LookUp = datum::function::look_up(DatumRef, DatumRef, DatumRef, Datum) Nothing -> Datum;
                MemberOfAny = datum::function::member(DatumRef, DatumRef) Nothing -> Datum;
                Remove = datum::function::remove(Datum, DatumRef) Nothing -> Datum;
                RequireLinkFunctions = datum::custom::require_link_functions(DatumRef) Context -> Result<Datum>;
                RequireUrlFunctions = datum::custom::require_url_functions(DatumRef) Context -> Result<Datum>;
                CallLinkFunction = datum::custom::call_link_function(Int, Data) Context -> Datum;
                CallUrlFunction = datum::custom::call_url_function(Int, Data) Context -> Result<Text>;

                NewRequest = PageRequest::new(Datum, DatumRef, DatumRef) Nothing -> Request;
                UrlVariable = datum::request::variable(Str) Context -> Result<Datum>;
                ItemRange = datum::request::item_range(Str, Str, Int, Str) Context -> Text;
                DayOffset = datum::request::day_offset(Str) Context -> Text;
                FormattedDay = datum::request::formatted_day(Str, Str, Str) Context -> Result<Text>;
                DayStart = datum::request::day_start(Str, Int, Str) Context -> Result<Datum>;
                Weekday = datum::request::weekday(Str, DatumRef, DatumRef, Str) Context -> Result<Text>;

                Note = stream::note(Node, Int, Int) Page -> Node;
                CountChildren = stream::count_children(Node, Int, Int) Page -> Node;
                IsDue = stream::is_due(Node, Int) Page -> Bool;
                NoteArea = stream::note_area(Area, Int, Int) Page -> Bool;
                Resume = stream::resume(Area, Int) Page -> Area;

                Spend = steps::spend(Int) Nothing -> Bool;
                CopiedText = steps::copied_text(Text) Nothing -> Text;
                CopiedDatum = steps::copied_datum(Datum) Nothing -> Datum;

                DynamicRegex = dynamic::regex(Str) Nothing -> Regex;
                DynamicJsonPath = dynamic::json_path(Str, Json) Nothing -> Json;
            ]
            [
                Children = dom::children(Node) Page -> Node;
                ChildElements = select::child_elements(Node) Page -> Node;
                ChildrenOrSelf = take::children_or_self(Node, TagName) Page -> Node;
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
                NamesakesInside = select::namesakes_inside(Nodes, TagName) Page -> Node;
                NodesInside = select::nodes_inside(Nodes) Page -> Node;
                Outermost = select::outermost(Nodes) Page -> Node;
                InDocumentOrder = select::in_document_order(Nodes) Nothing -> Node;
                Reversed = select::reversed(Nodes) Nothing -> Node;
                WithIds = select::with_ids(Texts) Page -> Node;

                Elements = json::elements(Json) Nothing -> Json;
                Items = json::items(Json) Nothing -> Json;
                MembersMatching = json::members_matching(Json, Str) Nothing -> Json;

                ChildrenBetween = walk::children(Node, Int, Int, Bool) Page -> Node;
                ChildrenNamed = walk::children_named(Node, TagName, Int, Int, Bool) Page -> Node;
                ChildrenKeyed = walk::children_keyed(Node, DatumRef, Int, Int, Bool) Page -> Node;
                ChildrenHaving = walk::children_having(Node, Str, DatumRef, Int, Int, Bool) Page -> Node;

                DynamicCss = dynamic::css(Str, Nodes, Bool) Page -> Node;
                DynamicXpathNodes = dynamic::xpath_nodes(Str, Nodes) Page -> Node;
                DynamicXpathTexts = dynamic::xpath_texts(Str, Nodes) Page -> Text;
            ]
        }
    };
}
