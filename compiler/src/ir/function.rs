//! How the functions in the table are called.

use super::Type;

/// How an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    /// Text, as a `&str`.
    Str,
    /// The literal name of the field that a warning is about, as a `&str`.
    Field,
    /// Text, by value.
    Text,
    /// Text or a `Datum`, by value. It comes first, and the result has its type.
    Textual,
    /// Text, as a document of the [kind](super::Plan::document_kind) that the plan knows it to be.
    Document,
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
    /// `Option<Text>`
    OptionalText,
    /// An area.
    Area,
    /// A node.
    Node,
    /// A literal name.
    TagName,
    /// A literal comparison.
    Operator,
    /// A literal role in a stream.
    Role,
    /// A literal axis.
    Axis,
    /// Literal names and constraints.
    Candidates,
    /// A literal list of prefilters.
    Prefilters,
    /// A JSON value, by reference.
    Json,
    /// A regular expression, by reference.
    Regex,
    /// A memo, by reference.
    Memo,
    /// A value of any type.
    Datum,
    /// A value of any type that a `Datum` can hold, or an option of one.
    Value,
    /// A value of any type, by reference.
    DatumRef,
    /// A literal regular expression that can backtrack.
    Backtracking,
    /// Items of any type.
    Data,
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
    /// What is known of the input besides its text.
    Origin,
    /// How the plan reads pages, and the context.
    Reading,
}

/// How much of a page is read around the node that is a function's first argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads {
    /// Its kind and its name, or what is settled before its start tag.
    Name,
    /// Its start tag.
    Attributes,
    /// Its start tag and those around it, `html` among them.
    InheritedAttributes,
    /// All of it. Any nodes that are given lie inside it.
    Content,
    /// The start tags of its earlier siblings.
    EarlierSiblings,
    /// Any of its siblings.
    Siblings,
    /// The page's `<base>`.
    Base,
    /// Anything. This is what a row of the table means if it says nothing else.
    Anything,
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
    /// What it reads of the page, if it takes one.
    pub reads: Reads,
    /// What it gives.
    pub result: Type,
}

macro_rules! declare {
    (
        [$($variant:ident = $($path:ident)::+ ($($parameter:ident),*) $access:ident $([$reads:ident])? -> $result:ident $(<$item:ident>)?;)*]
        [$($sequence:ident = $($its_path:ident)::+ ($($its_parameter:ident),*) $its_access:ident $([$its_reads:ident])? -> $its_item:ident;)*]
    ) => {
        declare! {
            $($variant = $($path)::+ ($($parameter),*) $access $([$reads])? -> $result $(<$item>)?;)*
            $($sequence = $($its_path)::+ ($($its_parameter),*) $its_access $([$its_reads])? -> Sequence<$its_item>;)*
        }
    };
    ($($variant:ident = $($path:ident)::+ ($($parameter:ident),*) $access:ident $([$reads:ident])? -> $result:ident $(<$item:ident>)?;)*) => {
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
                        reads: [$(Reads::$reads,)? Reads::Anything][0],
                        result: Type::$result $((Box::new(Type::$item)))?,
                    },)*
                }
            }
        }
    };
}
crate::with_functions!(declare);

impl Function {
    /// Whether it compiles an argument while a page is read, for which it needs the interpreter.
    pub fn is_dynamic(self) -> bool {
        self.signature().path[0] == "dynamic"
    }
}
