//! The functions of the runtime that a plan can call.

use super::Type;

/// Calls a macro with the table of functions, from which both back ends are built.
///
/// A row is `Variant = path(parameters) access -> result`. The path is in the runtime, and the
/// [`Access`](crate::ir::Access) says what is passed after the [`Parameter`](crate::ir::Parameter)s.
#[doc(hidden)]
#[macro_export]
macro_rules! with_functions {
    ($callback:ident) => {
        $callback! {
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

            CollapsedText = take::collapsed_text(Area) PageMut -> Text;
            SourceText = take::source_text(Area) PageMut -> Text;

            Absolute = filter::absolute(Text, Area) PageMut -> Text;
            Link = filter::link(Text, Area) PageMut -> Text;
            Unescape = filter::unescape(Text) Nothing -> Text;
            Int = filter::int(Str, Str) Context -> Option<Int>;
            Float = filter::float(Str, Str) Context -> Option<Float>;
            Number = filter::number(Str, Str) Nothing -> Option<Float>;
            BoolOfText = filter::bool_of_text(Str) Nothing -> Bool;
            BoolOfFloat = filter::bool_of_float(OptionalFloat) Nothing -> Bool;
            IntOfFloat = filter::int_of_float(OptionalFloat) Nothing -> Option<Int>;
            IntOfBool = filter::int_of_bool(Bool) Nothing -> Option<Int>;
            FloatOfInt = filter::float_of_int(OptionalInt) Nothing -> Option<Float>;
        }
    };
}

/// How an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    /// Text, by reference.
    Str,
    /// Text, by value.
    Text,
    /// `bool`
    Bool,
    /// `Option<i64>`
    OptionalInt,
    /// `Option<f64>`
    OptionalFloat,
    /// An area.
    Area,
    /// A node.
    Node,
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
    ($($variant:ident = $($path:ident)::+ ($($parameter:ident),*) $access:ident -> $result:ident $(<$item:ident>)?;)*) => {
        /// A function of the runtime.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Function {
            $(#[doc = concat!("[`scrapec_runtime", $("::", stringify!($path),)+ "`]")]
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
