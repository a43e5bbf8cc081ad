//! What a pipeline passes from step to step.

use crate::ir::{Builder, Expr, Function, Type, Var};
use crate::xpath::Contexts;

#[derive(Clone, Copy)]
pub(super) enum Selection {
    Nodes {
        contexts: Contexts,
        made_by: Dialect,
        /// What an XPath that is not known until it runs gave, if that was not nodes.
        texts: Option<Var>,
    },
    /// Holds one text, or any number.
    Texts(Var),
    Json(Var),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Css,
    Xpath,
}

impl Selection {
    /// The same kind of selection, with other items.
    pub fn with_items(self, items: Var) -> Selection {
        match self {
            Selection::Nodes { contexts, made_by, .. } => {
                Selection::Nodes { contexts: Contexts { nodes: items, ..contexts }, made_by, texts: None }
            }
            Selection::Texts(_) => Selection::Texts(items),
            Selection::Json(_) => Selection::Json(items),
        }
    }

    pub fn items(self) -> Expr {
        match self {
            Selection::Nodes { contexts: Contexts { nodes: items, .. }, .. } | Selection::Texts(items) => {
                items.into()
            }
            Selection::Json(value) => Function::Items.of([value.into()]),
        }
    }

    /// Its text: that of nodes without their tags.
    pub fn text(self, builder: &mut Builder) -> Var {
        match self {
            Selection::Json(value) => builder.bind("text", Function::JsonText.of([value.into()])),
            other => other.joined(Function::AllText, builder),
        }
    }

    /// Its string: the markup of nodes, and JSON as it is spelled.
    pub fn string(self, builder: &mut Builder) -> Var {
        self.joined(Function::AllMarkup, builder)
    }

    fn joined(self, of_nodes: Function, builder: &mut Builder) -> Var {
        let join = |parts: Expr| Function::Join.of([parts, "".into()]);
        let value = match self {
            Selection::Nodes { contexts, texts, .. } => {
                let own = of_nodes.on(contexts.page, [contexts.nodes.into()]);
                match texts {
                    Some(texts) => join(Expr::Concat(vec![own, texts.into()])),
                    None => own,
                }
            }
            Selection::Texts(text) if builder.plan[text].ty == Type::Text => text.into(),
            Selection::Texts(texts) => join(texts.into()),
            Selection::Json(value) => Function::JsonString.of([value.into()]),
        };
        builder.bind("text", value)
    }

    /// The nodes that a selector or path starts from: these, or else a new document.
    pub fn contexts(self, dialect: Dialect, builder: &mut Builder) -> Contexts {
        let page = match self {
            Selection::Nodes { contexts, made_by, .. } if made_by == dialect => return contexts,
            Selection::Nodes { contexts, .. } => {
                Function::OfSubtrees.on(contexts.page, [contexts.nodes.into()])
            }
            other => Function::Open.of([other.string(builder).into()]),
        };
        let page = builder.bind("page", page);
        Contexts { page, nodes: builder.bind("document", Function::Document.on(page, [])), is_document: true }
    }
}
