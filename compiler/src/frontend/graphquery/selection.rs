//! What a pipeline passes from step to step.

use crate::frontend::xpath::Contexts;
use crate::ir::{Axis, Builder, Expr, Form, Function, Part, Plan, Purpose, Test, TextStyle, Type, Var};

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
            Selection::Json(value) => Expr::select(value, Axis::Items, Test::Any, None),
        }
    }

    /// Its text: that of nodes without their tags.
    pub fn text(self, builder: &mut Builder) -> Var {
        self.joined(Part::Text(TextStyle::Plain), builder)
    }

    /// Its string: the markup of nodes, and JSON as it is spelled.
    pub fn string(self, builder: &mut Builder) -> Var {
        self.joined(Part::Markup, builder)
    }

    fn joined(self, part: Part, builder: &mut Builder) -> Var {
        let join = |parts: Expr| Function::Join.of([parts, "".into()]);
        let value = match self {
            Selection::Nodes { contexts, texts, .. } => {
                let own = Expr::read(contexts.nodes, part, contexts.page);
                match texts {
                    Some(texts) => join(Expr::Concat(vec![own, texts.into()])),
                    None => own,
                }
            }
            Selection::Texts(text) if builder.plan[text].ty == Type::Text => text.into(),
            Selection::Texts(texts) => join(texts.into()),
            Selection::Json(value) => Expr::read(value, part, None),
        };
        builder.bind("text", value)
    }

    /// The nodes that a selector or path starts from: these, or else a new document.
    pub fn contexts(self, builder: &mut Builder) -> Contexts {
        if let Selection::Nodes { contexts, .. } = self {
            return contexts;
        }
        let text = self.string(builder);
        let page = builder.bind("page", Expr::open(text, Form::Markup));
        Contexts { page, nodes: builder.bind("document", Expr::Root(page)), is_document: true }
    }

    /// As [`Selection::contexts`], but in document order and each once.
    pub fn roots(self, builder: &mut Builder) -> Contexts {
        let contexts = self.contexts(builder);
        if !self.is_from_xpath() || !matches!(builder.plan[contexts.nodes].ty, Type::List(_)) {
            return contexts;
        }
        let sorted = Function::InDocumentOrder.of([contexts.nodes.into()]).collect();
        Contexts { nodes: builder.bind("roots", sorted), ..contexts }
    }

    /// Whether it is the whole input as text, trimmed or not.
    pub fn is_input(self, builder: &Builder) -> bool {
        let trimmed = builder.bound(&Function::Trim.of([Plan::INPUT.into()]));
        matches!(self, Selection::Texts(text) if text == Plan::INPUT || Some(text) == trimmed)
    }

    pub fn is_from_xpath(self) -> bool {
        matches!(self, Selection::Nodes { made_by: Dialect::Xpath, .. })
    }

    /// The number in the first of its items that has one.
    pub fn number(self, decimal_mark: Expr, builder: &mut Builder) -> Expr {
        let texts = match self {
            Selection::Json(value) => return Function::JsonNumber.of([value.into(), decimal_mark]),
            Selection::Texts(text) if builder.plan[text].ty == Type::Text => {
                return Function::Number.of([text.into(), decimal_mark]);
            }
            Selection::Texts(texts) => texts.into(),
            Selection::Nodes { .. } => self.numerals(builder).expect("nodes have them"),
        };
        Function::FirstNumber.of([texts, decimal_mark])
    }

    /// For nodes, the text of each with its superscripts marked.
    pub fn numerals(self, builder: &mut Builder) -> Option<Expr> {
        let Selection::Nodes { contexts: Contexts { page, nodes, .. }, texts, .. } = self else {
            return None;
        };
        let text = |_: &mut _, node: Var| Expr::read(node, Part::Text(TextStyle::Numeral), page);
        let own = builder.plan.each(Purpose::Map, nodes.into(), text);
        Some(match texts {
            Some(texts) => Expr::Concat(vec![own, texts.into()]),
            None => own,
        })
    }
}

/// A selection, and where in the input it comes from.
#[derive(Clone, Copy)]
pub(super) struct Sourced {
    pub selection: Selection,
    pub origin: Origin,
}

/// What decides the base URL of the links in a selection.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// The input as a whole.
    Input,
    /// The input, which is JSON and so declares no base.
    Json,
    /// The first of these nodes of the input.
    Nodes(Contexts),
    /// What a derived struct is handed. The `base` of nodes is empty if their own page has it.
    #[cfg_attr(not(feature = "emit"), expect(dead_code))]
    Given { base: Var, nodes: Option<Contexts> },
}

impl Origin {
    /// The `xml:base` and the page's base URL, either of which may be empty. `each` is the variable for
    /// one item of some nodes, and those nodes.
    pub fn bases(self, each: Option<(Var, Var)>, builder: &mut Builder) -> [Expr; 2] {
        let Contexts { page, nodes, .. } = match self {
            Origin::Json => return ["".into(), builder.bind("base", Function::OwnUrl.of([])).into()],
            Origin::Given { base, nodes: None } => return ["".into(), base.into()],
            Origin::Given { nodes: Some(nodes), .. } | Origin::Nodes(nodes) => nodes,
            Origin::Input => Sourced::INPUT.selection.contexts(builder),
        };
        let from = each.filter(|&(_, all)| all == nodes).map_or(nodes, |(one, _)| one);
        let xml_base =
            builder.plan.of_first(from.into(), |_, node| Function::XmlBase.on(page, [node.into()]));
        let mut base = Function::BaseUrl.on(page, []);
        if let Origin::Given { base: given, .. } = self {
            base = Expr::choose(Function::IsBlank.of([given.into()]), base, given.into());
        }
        [xml_base, builder.bind("base", base).into()]
    }

    /// The one of [`Origin::bases`] that counts.
    pub fn base(self, each: Option<(Var, Var)>, builder: &mut Builder) -> Expr {
        let [xml_base, base] = self.bases(each, builder);
        builder.plan.each(Purpose::With, xml_base, |_, xml_base| {
            Expr::choose(Function::IsBlank.of([xml_base.into()]), base, xml_base.into())
        })
    }
}

impl Sourced {
    pub const INPUT: Sourced = Sourced { selection: Selection::Texts(Plan::INPUT), origin: Origin::Input };

    /// A selection that is made from this one.
    pub fn then(self, selection: Selection, builder: &Builder) -> Sourced {
        let is_input = |page: Var| builder.bound(&Expr::open(Plan::INPUT, Form::Markup)) == Some(page);
        let origin = match (selection, self.origin) {
            (Selection::Nodes { contexts, .. }, Origin::Given { base, nodes: Some(given) })
                if contexts.page == given.page =>
            {
                Origin::Given { base, nodes: Some(contexts) }
            }
            (Selection::Nodes { contexts, .. }, _) if !contexts.is_document && is_input(contexts.page) => {
                Origin::Nodes(contexts)
            }
            _ => self.origin,
        };
        Sourced { selection, origin }
    }
}
