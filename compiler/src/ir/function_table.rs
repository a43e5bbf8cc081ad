//! The functions of the runtime that a plan can call.

/// Calls a macro with the tables of functions, from which both back ends are built: first those that
/// give a value, then those that give a sequence.
///
/// A row is `Variant = path(parameters) access[reads] -> result`. The path is in the runtime, or in the
/// interpreter if it starts with `dynamic`. The [`Access`](crate::ir::Access) says what is passed
/// after the [`Parameter`](crate::ir::Parameter)s. A function that takes a page and that passes can meet
/// says what it [`Reads`](crate::ir::Reads).
#[doc(hidden)]
#[macro_export]
macro_rules! with_functions {
    ($callback:ident) => {
        $callback! {
            [
                Open = Page::open(Document) Reading -> Result<Page>;
                OpenIfAny = Page::open_if_any(Document, Prefilters) Reading -> Result<Page>;
                OpenPart = Page::open_part(Document, Prefilters, Prefilters, Bool) Reading -> Result<Page>;
                IsGuessed = Page::is_guessed() Page -> Bool;
                ReadOn = Page::read_on(Prefilters) PageMut -> Result<Unit>;
                OpenWhole = read::open_whole(Document) Reading -> Result<Page>;
                Whole = Page::whole() Page -> Area;
                After = Area::after(Area, Area) Nothing -> Area;
                Before = Area::before(Area, Area) Nothing -> Area;

                Attribute = navigate::search::attribute(Node, Str) Page -> Option<Area>;
                FindWords = navigate::search::find_words(Str, Area) PageMut -> Option<Area>;
                WholeWords = navigate::search::whole_words(Str, Area) Page -> Option<Area>;
                FirstAtWordStart = navigate::search::first_at_word_start(Str, Area) Page -> Option<Area>;
                LastWords = navigate::search::last_words(Str, Area) Page -> Option<Area>;
                LastAtWordEnd = navigate::search::last_at_word_end(Str, Area) Page -> Option<Area>;

                Document = dom::document() Page -> Node;
                Parent = dom::parent(Node) Page -> Option<Node>;
                ParentElement = dom::parent_element(Node) Page -> Option<Node>;
                PreviousElement = dom::previous_element_sibling(Node) Page -> Option<Node>;
                NextElement = dom::next_element_sibling(Node) Page -> Option<Node>;
                AttributeNode = dom::attribute(Node, Str) Page -> Option<Node>;
                AttributeValue = dom::attribute_value(Node, Str) Page -> Option<Text>;
                HasAttribute = dom::has_attribute(Node, Str) Page -> Bool;
                MayMention = dom::may_mention(Node, Str) Page[Attributes] -> Bool;
                HasName = dom::has_name(Node, TagName) Page -> Bool;
                IsSpelled = read::is_spelled(Node, Str) Page -> Bool;
                NameContains = read::name_contains(Node, Str) Page -> Bool;
                IsElement = navigate::is_element(Node) Page -> Bool;
                IsText = navigate::is_text(Node) Page -> Bool;
                IsComment = navigate::is_comment(Node) Page -> Bool;
                IsInstruction = navigate::is_instruction(Node) Page -> Bool;
                IsDoctype = navigate::is_doctype(Node) Page -> Bool;
                IsHtml = navigate::is_html(Node) Page[Name] -> Bool;
                IsInQuirksMode = navigate::is_in_quirks_mode(Node) Page[Name] -> Bool;
                IsScope = navigate::is_scope(Node, Node) Page[Content] -> Bool;
                HasClass = navigate::has_class(Node, Str) Page[Attributes] -> Bool;
                HasLanguage = navigate::has_language(Node, Str, Memo) Page[InheritedAttributes] -> Bool;
                Position = navigate::position(Node, Memo) Page -> Int;
                PositionFromEnd = navigate::position_from_end(Node, Memo) Page -> Int;
                TypePosition = navigate::type_position(Node, Memo) Page -> Int;
                TypePositionFromEnd = navigate::type_position_from_end(Node, Memo) Page -> Int;
                TextContains = navigate::text_contains(Node, Str) Page -> Bool;
                TextHolds = navigate::text_holds(Node, Str) Page -> Bool;
                CountNamed = navigate::count_named(Node, Axis, Str) Page -> Float;
                NearestNamed = navigate::nearest_named(Node, Axis, Str) Page -> Option<Node>;
                FarthestNamed = navigate::farthest_named(Node, Axis, Str) Page -> Option<Node>;
                FitsSeries = navigate::fits_series(Int, Int, Int) Nothing -> Bool;
                Count = navigate::count(Nodes) Nothing -> Float;

                CollapsedText = read::collapsed_text(Area) PageMut -> Text;
                CollapsedNumeral = read::collapsed_numeral(Area) PageMut -> Text;
                LinkText = read::link_text(Area) PageMut -> Text;
                SourceText = read::source_text(Area) PageMut -> Text;
                NodeText = dom::text(Node) Page -> Text;
                NumeralText = read::numeral_text(Node) Page -> Text;
                TextStart = dom::text_start(Node, Int) Page -> Text;
                AllText = read::all_text(Nodes) Page -> Text;
                OwnText = read::own_text(Node) Page -> Text;
                AllMarkup = read::all_markup(Nodes) Page -> Text;
                NamedValue = read::named_value(Node, Str) Page -> Text;
                ReadableText = read::readable_text(Node, Memo) Page -> Text;
                PlainMarkup = read::plain_markup(Node) Page -> Text;
                SpelledAttribute = read::spelled_attribute(Node, Str) Page -> Option<Text>;
                NodeName = read::name(Node) Page -> Text;
                LocalName = read::local_name(Node) Page -> Text;
                JsonText = read::json_text(Json) Context -> Result<Text>;
                StrippedJsonText = read::stripped_json_text(Json) Context -> Result<Text>;
                JsonNumber = read::json_number(Json, Str) Context -> Option<Float>;

                VisibleText = read::visible_text(Node) Page -> Text;
                VisibleNumeral = read::visible_numeral(Node) Page -> Text;
                Lines = read::lines(Node) Page -> Text;
                Markdown = read::markdown(Node, Str) Page -> Text;
                LinkOf = read::link_of(Node) Page -> Text;
                AttributeOrItself = read::attribute_or_itself(Node, Str) Page -> Option<Text>;
                AreaText = read::area_text(Area) PageMut -> Text;
                AreaLines = read::area_lines(Area) PageMut -> Text;
                AreaMarkdown = read::area_markdown(Area, Str) PageMut -> Text;
                SingleLine = read::single_line(Text) Nothing -> Text;
                TextLines = read::text_lines(Text) Nothing -> Text;
                HtmlToMarkdown = read::html_to_markdown(Text, Str) Context -> Text;
                JsonLine = read::json_line(Json) Context -> Text;
                JsonLines = read::json_lines(Json) Context -> Text;
                JsonAsHtml = read::json_as_html(Json) Context -> Text;
                IsBlankJson = read::is_blank_json(Json) Context -> Bool;

                Table = structure::table(Nodes) Page[Content] -> Json;
                Pairs = structure::pairs(Nodes) Page[Content] -> Json;
                Microdata = structure::microdata(Nodes, Str, Str) Page -> Json;
                Without = Page::without(Nodes) Page -> Page;

                TypedNumber = convert::number(Str, Str, Field) Context -> Option<Float>;
                TypedInt = convert::int(Str, Str, Field) Context -> Option<Int>;
                TypedBool = convert::bool(Str, Field) Context -> Option<Bool>;
                TypedDate = convert::date(Str, Str, Field) Context -> Option<Date>;
                TypedDatetime = convert::datetime(Str, Str, Field) Context -> Option<Timestamp>;
                TypedDuration = convert::duration(Str, Field) Context -> Option<Duration>;
                TypedJson = convert::json(Text, Field) Context -> Option<Datum>;
                JsonToNumber = convert::json_number(Json, Str, Field) Context -> Option<Float>;
                JsonToInt = convert::json_int(Json, Str, Field) Context -> Option<Int>;
                JsonScalar = convert::scalar(Json, Field) Context -> Option<Json>;
                Required = convert::required(Bool, Field) Context -> Option<Bool>;
                Printed = convert::printed(Value) Nothing -> Option<Text>;

                ReadJson = read::open_json(Document) Context -> Json;
                LinkedGraph = json::linked_graph(Texts) Context -> Json;
                LinkedObject = json::linked_object(Texts, Str, Json) Nothing -> Json;
                Assigned = json::assigned(Texts, Str) Nothing -> Json;
                Dig = json::dig(Json, Str) Nothing -> Json;
                HasJsonValue = json::has_value(Json) Nothing -> Bool;
                JsonToDatum = json::to_datum(Json) Nothing -> Datum;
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

                Absolute = read::absolute(Text, Area) PageMut[Base] -> Text;
                AbsoluteUrl = read::absolute_url(Text, Str, Str) Origin -> Text;
                OwnUrl = read::own_url() Context -> Text;
                BaseUrl = read::base_url() Page[Base] -> Text;
                BaseAt = read::base_at(Area) PageMut[Base] -> Text;
                XmlBase = read::xml_base(Node) Page[Name] -> Text;

                Unescape = value::filter::unescape(Text) Nothing -> Text;
                Trim = value::filter::trim(Textual) Nothing -> Textual;
                NormalizeSpace = value::filter::normalize_space(Text) Nothing -> Text;
                LowerCase = value::filter::lower_case(Textual) Nothing -> Textual;
                AsciiLowerCase = value::filter::ascii_lower_case(Text) Nothing -> Text;
                Replace = value::filter::replace(Text, Str, Str) Nothing -> Text;
                Translate = value::filter::translate(Str, Str, Str) Nothing -> Text;
                Join = value::filter::join(Texts, Str) Nothing -> Text;
                TextBefore = value::filter::before(Text, Str) Nothing -> Text;
                TextAfter = value::filter::after(Text, Str) Nothing -> Text;
                Substring = value::filter::substring(Text, Float, Float) Nothing -> Text;
                Length = value::filter::length(Str) Nothing -> Float;
                IsBlank = value::filter::is_blank(Str) Nothing -> Bool;
                EmptyIfBlank = value::filter::empty_if_blank(Text) Nothing -> Text;
                Equals = value::filter::equals(Str, Str) Nothing -> Bool;
                Contains = value::filter::contains(Str, Str) Nothing -> Bool;
                StartsWith = value::filter::starts_with(Str, Str) Nothing -> Bool;
                EndsWith = value::filter::ends_with(Str, Str) Nothing -> Bool;
                HasWord = value::filter::has_word(Str, Str) Nothing -> Bool;
                HasCode = value::filter::has_code(Str, Str) Nothing -> Bool;
                IsMatch = Regex::is_match(Regex, Str) Nothing -> Bool;
                IsBacktrackingMatch = Backtracking::is_match(Backtracking, Str) Nothing -> Result<Bool>;
                Matches = Regex::matches(Regex, TextRef) Nothing -> List<Text>;
                ReplaceMatches = Regex::replace(Regex, Text, Str) Nothing -> Text;

                Int = value::filter::int(Str, Field) Context -> Option<Int>;
                Float = value::filter::float(Str, Field) Context -> Option<Float>;
                Number = value::filter::number(Str, Str) Nothing -> Option<Float>;
                FirstNumber = read::first_number(Texts, Str) Nothing -> Option<Float>;
                Index = value::filter::index(Str) Nothing -> Option<Int>;
                BoolOfText = value::filter::bool_of_text(Str) Nothing -> Bool;
                BoolOfFloat = value::filter::bool_of_float(OptionalFloat) Nothing -> Bool;
                IntOfFloat = value::filter::int_of_float(OptionalFloat) Nothing -> Option<Int>;
                IntOfBool = value::filter::int_of_bool(Bool) Nothing -> Option<Int>;
                FloatOfInt = value::filter::float_of_int(OptionalInt) Nothing -> Option<Float>;

                Decimal = value::filter::decimal(Str) Nothing -> Float;
                DecimalText = value::filter::decimal_text(Float) Nothing -> Text;
                IsNonzero = value::filter::is_nonzero(Float) Nothing -> Bool;
                Add = value::filter::add(Float, Float) Nothing -> Float;
                Subtract = value::filter::subtract(Float, Float) Nothing -> Float;
                Multiply = value::filter::multiply(Float, Float) Nothing -> Float;
                Divide = value::filter::divide(Float, Float) Nothing -> Float;
                Remainder = value::filter::remainder(Float, Float) Nothing -> Float;
                SameNumber = value::filter::same_number(Float, Float) Nothing -> Bool;
                Less = value::filter::less(Float, Float) Nothing -> Bool;
                AtMost = value::filter::at_most(Float, Float) Nothing -> Bool;
                Floor = value::filter::floor(Float) Nothing -> Float;
                Ceiling = value::filter::ceiling(Float) Nothing -> Float;
                Round = value::filter::round(Float) Nothing -> Float;
                Sum = value::filter::sum(Texts) Nothing -> Float;

                LooksLikeJson = Page::is_json_input(Str) Context -> Bool;
                OpenJson = navigate::walk::open_json(Document) Context -> Result<Page>;
                OpenMarkup = navigate::walk::open_markup(Document, DatumRef) Context -> Result<Page>;
                Sort = navigate::walk::sort(DatumRef, DatumRef) PageMut -> Bool;
                Outline = navigate::walk::outline() Page -> Text;
                Root = navigate::walk::root() Page -> Node;
                ParentNode = navigate::walk::parent(Node) Page -> Option<Node>;
                ParentOrSelf = navigate::walk::parent_or_self(Node) Page -> Node;
                MemberNode = navigate::walk::member(Node, DatumRef) Page -> Option<Node>;
                HasKey = navigate::walk::has_key(Node, DatumRef) Page -> Bool;
                NodeIndex = navigate::walk::index(Node) Page -> Int;
                Key = navigate::walk::key(Node) Page -> Datum;
                NodeValue = navigate::walk::value(Node) Page -> Datum;
                Tail = navigate::walk::tail(Node) Page -> Datum;
                InclusiveText = navigate::walk::inclusive_text(Node, Int, DatumRef, Bool) Page -> Datum;
                Property = navigate::walk::property(Node, Str) Page -> Option<Datum>;
                HasProperty = navigate::walk::has_property(Node, Str, DatumRef) Page -> Bool;
                FinishedValue = navigate::walk::finished_value(Node) Page -> Datum;
                FinishedValues = navigate::walk::finished_values(Nodes) Page -> Datum;
                FinishedProperty = navigate::walk::finished_property(Node, Str) Page -> Datum;
                ReplaceAll = value::filter::replace_matches(Textual, Backtracking, Str) Nothing -> Result<Textual>;
                EscapeGroups = value::datum::escape_groups(Text, Backtracking) Nothing -> Result<Text>;

                DatumOfText = value::datum::of_text(Text) Nothing -> Datum;
                DatumOfAttribute = value::datum::of_attribute(OptionalText) Nothing -> Datum;
                DatumOfBool = value::datum::of_bool(Bool) Nothing -> Datum;
                DatumOfInt = value::datum::of_int(Int) Nothing -> Datum;
                ListDatum = value::datum::list(Data) Nothing -> Datum;
                ObjectDatum = value::datum::object(DatumRef, Data) Nothing -> Datum;
                OneOrList = value::datum::one_or_list(Data, DatumRef) Nothing -> Datum;
                IsOne = value::datum::is_one(Data) Nothing -> Bool;
                UnderName = value::datum::under_name(Datum, Data) Nothing -> List<Datum>;
                IsNull = Datum::is_null(DatumRef) Nothing -> Bool;
                Same = value::datum::same(DatumRef, DatumRef) Nothing -> Bool;
                IsAmong = value::datum::is_among(DatumRef, DatumRef) Nothing -> Bool;
                PassesFilter = value::datum::passes_filter(DatumRef, Str, DatumRef) Context -> Bool;
                AddToDatum = value::datum::add(Datum, Int) Nothing -> Datum;
                ToIndex = value::datum::to_index(DatumRef) Nothing -> Datum;
                IndexBound = value::datum::index_bound(DatumRef, Int, Int) Nothing -> Int;
                IsWithin = value::datum::is_within(Int, Int, Int) Nothing -> Bool;
                NoStartNode = value::datum::no_start_node(Str) Context -> Datum;

                Upper = value::filter::upper(Textual) Nothing -> Textual;
                Capitalize = value::filter::capitalize(Textual) Nothing -> Textual;
                Slug = value::filter::slug(Textual) Nothing -> Textual;
                ReplaceNonAscii = value::filter::replace_non_ascii(Textual, Str) Nothing -> Textual;
                StripPrefix = value::filter::strip_prefix(Textual, Str) Nothing -> Textual;
                StripSuffix = value::filter::strip_suffix(Textual, Str) Nothing -> Textual;
                Split = value::datum::split(Datum, Backtracking, DatumRef, Bool) Nothing -> Result<Datum>;
                SplitAll = value::datum::split_all(Datum, Backtracking, Bool) Nothing -> Result<Datum>;
                MultiplyInteger = value::datum::multiply(Datum, Int, Str) Context -> Datum;
                DivideInteger = value::datum::divide(Datum, Int, Str) Context -> Datum;
                TranslateDatum = value::datum::translate(DatumRef, DatumRef) Nothing -> Datum;
                OrDefault = value::datum::or_default(Datum, DatumRef) Nothing -> Datum;
                Finish = value::datum::finish(Datum) Nothing -> Datum;

                ToString = value::datum::to_string(Datum) Nothing -> Datum;
                ToInt = value::datum::to_int(DatumRef, Str) Context -> Datum;
                ToFloat = value::datum::to_float(DatumRef, Str) Context -> Datum;
                ToBoolean = value::datum::to_boolean(DatumRef) Nothing -> Bool;
                ToDuration = value::datum::to_duration(Datum, Str) Context -> Datum;
                ToTimestamp = value::datum::to_timestamp(Datum, Str) Context -> Datum;
                ToDateOfTimestamp = value::datum::to_date_of_timestamp(Datum, Str, Str) Context -> Datum;
                ToDatetime = value::datum::to_datetime(Datum, Str, Str, Str) Context -> Datum;
                ToTime = value::datum::to_time(Datum, Backtracking, Str, Str, Str) Context -> Result<Datum>;
                ToDate = value::datum::to_date(Datum, Backtracking, Str, DatumRef, Str, Str) Context -> Result<Datum>;
                ToNamedDay = value::datum::to_named_day(Datum, DatumRef, DatumRef, Str, Str) Context -> Datum;

                Within = value::datum::field::within(Datum, Float, Float) Nothing -> Datum;
                FirstGroup = value::datum::field::first_group(Datum, Backtracking) Nothing -> Result<Datum>;
                FieldToString = value::datum::field::to_string(Datum, Str) Context -> Datum;
                FieldToInt = value::datum::field::to_int(DatumRef, Str) Context -> Datum;
                FieldToFloat = value::datum::field::to_float(DatumRef, Str) Context -> Datum;
                FieldToBool = value::datum::field::to_bool(DatumRef) Nothing -> Bool;
                MultiplyField = value::datum::field::multiply(Datum, DatumRef) Nothing -> Datum;
                DivideField = value::datum::field::divide(Datum, DatumRef) Nothing -> Datum;
                DefaultIfEmpty = value::datum::field::or_default(Datum, DatumRef, DatumRef) Nothing -> Datum;

                WithoutSuffix = value::datum::function::strip_suffix(Datum, DatumRef) Nothing -> Datum;
                WithoutPrefix = value::datum::function::strip_prefix(Datum, DatumRef) Nothing -> Datum;
                Concatenate = value::datum::function::concatenate(Data) Nothing -> Text;
                PathParts = value::datum::function::path_parts(Datum, DatumRef) Nothing -> Datum;
                DateAtTime = value::datum::function::date_at_time(DatumRef, DatumRef, DatumRef, DatumRef, DatumRef, Str) Context -> Datum;
                IfContains = value::datum::function::if_contains(DatumRef, DatumRef, Datum, Datum) Nothing -> Datum;
                IfSame = value::datum::function::if_same(DatumRef, DatumRef, Datum, Datum, Datum) Nothing -> Datum;
                IfTrue = value::datum::function::if_true(DatumRef, Datum, Datum) Nothing -> Datum;
                Longest = value::datum::function::longest(Data) Nothing -> Datum;
                FirstWithContent = value::datum::function::first_with_content(Data) Nothing -> Datum;
                LookUp = value::datum::function::look_up(DatumRef, DatumRef, DatumRef, Datum) Nothing -> Datum;
                MemberOfAny = value::datum::function::member(DatumRef, DatumRef) Nothing -> Datum;
                Remove = value::datum::function::remove(Datum, DatumRef) Nothing -> Datum;
                RequireLinkFunctions = value::datum::custom::require_link_functions(DatumRef) Context -> Result<Datum>;
                RequireUrlFunctions = value::datum::custom::require_url_functions(DatumRef) Context -> Result<Datum>;
                CallLinkFunction = value::datum::custom::call_link_function(Int, Data) Context -> Datum;
                CallUrlFunction = value::datum::custom::call_url_function(Int, Data) Context -> Result<Text>;

                NewRequest = PageRequest::new(Datum, DatumRef, DatumRef) Nothing -> Request;
                UrlVariable = value::datum::request::variable(Str) Context -> Result<Datum>;
                ItemRange = value::datum::request::item_range(Str, Str, Int, Str) Context -> Text;
                DayOffset = value::datum::request::day_offset(Str) Context -> Text;
                FormattedDay = value::datum::request::formatted_day(Str, Str, Str) Context -> Result<Text>;
                DayStart = value::datum::request::day_start(Str, Int, Str) Context -> Result<Datum>;
                Weekday = value::datum::request::weekday(Str, DatumRef, DatumRef, Str) Context -> Result<Text>;

                Note = stream::note(Node, Role, Int) Page[Name] -> Node;
                CountChildren = stream::count_children(Node, Int, Int) Page[Name] -> Node;
                IsDue = stream::is_due(Node, Int) Page[Name] -> Bool;
                NoteArea = stream::note_area(Area, Role, Int) Page -> Bool;
                Resume = stream::resume(Area, Int) Page -> Area;

                Spend = budget::spend(Int) Nothing -> Bool;
                CopiedText = budget::copied_text(Text) Nothing -> Text;
                CopiedDatum = value::datum::copied(Datum) Nothing -> Datum;

                DynamicRegex = dynamic::regex(Str) Nothing -> Regex;
                DynamicJsonPath = dynamic::json_path(Str, Json) Nothing -> Json;
            ]
            [
                Children = dom::children(Node) Page -> Node;
                ChildElements = navigate::child_elements(Node) Page -> Node;
                ChildrenOrSelf = read::children_or_self(Node, TagName) Page -> Node;
                DescendantsOrSelf = dom::descendants_or_self(Node) Page -> Node;
                Ancestors = dom::ancestors(Node) Page -> Node;
                AncestorsOrSelf = dom::ancestors_or_self(Node) Page -> Node;
                FollowingSiblings = dom::following_siblings(Node) Page -> Node;
                PrecedingSiblings = dom::preceding_siblings(Node) Page -> Node;
                Following = dom::following(Node) Page -> Node;
                Preceding = dom::preceding(Node) Page -> Node;
                Attributes = dom::attributes(Node) Page -> Node;
                AllAncestors = navigate::all_ancestors(Nodes) Page -> Node;
                AllAncestorsOrSelf = navigate::all_ancestors_or_self(Nodes) Page -> Node;
                AllFollowingSiblings = navigate::all_following_siblings(Nodes) Page -> Node;
                AllPrecedingSiblings = navigate::all_preceding_siblings(Nodes) Page -> Node;
                AllFollowing = navigate::all_following(Nodes) Page -> Node;
                AllPreceding = navigate::all_preceding(Nodes) Page -> Node;
                AllDescendantsOrSelf = navigate::all_descendants_or_self(Nodes) Page -> Node;
                LaterElements = navigate::later_siblings(Node) Page -> Node;
                ChildrenWithin = navigate::children_within(Node, Node) Page -> Node;
                ElementsInside = navigate::elements_inside(Nodes) Page -> Node;
                NamesakesInside = navigate::namesakes_inside(Nodes, TagName) Page -> Node;
                Candidates = set::elements_among(Node, Candidates) Page -> Node;
                NodesInside = navigate::nodes_inside(Nodes) Page -> Node;
                Outermost = navigate::outermost(Nodes) Page[Content] -> Node;
                InDocumentOrder = navigate::in_document_order(Nodes) Nothing -> Node;
                Reversed = navigate::reversed(Nodes) Nothing -> Node;
                WithIds = navigate::with_ids(Texts) Page -> Node;
                Kept = Page::kept(Nodes) Page -> Node;
                LargestImages = structure::largest_images(Nodes) Page[Content] -> Text;

                Elements = json::elements(Json) Nothing -> Json;
                Leaves = json::leaves(Json) Nothing -> Json;
                Items = json::items(Json) Nothing -> Json;
                MembersMatching = json::members_matching(Json, Str) Nothing -> Json;

                ChildrenBetween = navigate::walk::children(Node, Int, Int, Bool) Page -> Node;
                ChildrenNamed = navigate::walk::children_named(Node, TagName, Int, Int, Bool) Page -> Node;
                ChildrenKeyed = navigate::walk::children_keyed(Node, DatumRef, Int, Int, Bool) Page -> Node;
                ChildrenHaving = navigate::walk::children_having(Node, Str, DatumRef, Int, Int, Bool) Page -> Node;

                DynamicCss = dynamic::css(Str, Nodes, Bool) Page -> Node;
                DynamicXpathNodes = dynamic::xpath_nodes(Str, Nodes) Page -> Node;
                DynamicXpathTexts = dynamic::xpath_texts(Str, Nodes) Page -> Text;
            ]
        }
    };
}
