//! The call that each part of the vocabulary stands for.

use std::collections::HashMap;

use scrapec_runtime::dom::Kind;

use crate::ir::{
    AttributeStyle, Axis, Expr, Form, Function, Index, Is, Literal, Open, Part, Plan, Purpose, Range, Read,
    Select, Test, TextStyle, Type, Var, Wanted,
};

/// Leaves nothing in a plan that a back end cannot run.
pub(crate) fn choose(plan: &mut Plan) {
    let forms = plan.forms();
    let (mut steps, mut result) =
        (std::mem::take(&mut plan.steps), std::mem::replace(&mut plan.result, false.into()));
    let mut kernels = Kernels { plan, forms };
    // What replaces an expression is walked next, so it may still use the vocabulary in its parts.
    let visit = &mut |expr: &mut Expr| expr.replace(|expr| kernels.call(expr));
    steps.iter_mut().for_each(|step| step.walk_exprs_mut(visit));
    result.walk_mut(visit);
    (plan.steps, plan.result) = (steps, result);
}

struct Kernels<'p> {
    plan: &'p mut Plan,
    forms: HashMap<Var, Vec<Form>>,
}

fn call(function: Function, first: Expr, others: Vec<Expr>, page: Option<Var>) -> Expr {
    Expr::Call { function, arguments: [vec![first], others].concat(), page }
}

impl Kernels<'_> {
    fn call(&mut self, expr: Expr) -> Expr {
        match expr {
            Expr::Open(open) => opened(*open),
            Expr::Root(page) if self.is_indexed(Some(page)) => Function::Root.on(page, []),
            Expr::Root(page) => Function::Document.on(page, []),
            Expr::Select(select) => self.selected(*select),
            Expr::Is(is) => tested(*is),
            Expr::Read(read) => self.read(*read),
            Expr::Exists(ref items)
                if let Expr::Read(read) = &**items
                    && let Part::Attribute(name, AttributeStyle::Decoded) = &read.part =>
            {
                call(Function::HasAttribute, read.node.clone(), vec![name.clone()], read.page)
            }
            // A search need not join the text, nor read that of nested elements again.
            _ if let Some([lowered, phrase @ Expr::Literal(_)]) = expr.arguments_of(Function::Contains)
                && let Some([text]) = lowered.arguments_of(Function::LowerCase)
                && let Some((node, page)) = text_of(text, self.plan) =>
            {
                Function::TextContains.on(page, [node, phrase.clone()])
            }
            // The loop's own test takes in the one that its axis has no call for.
            Expr::For(mut each) if matches!(each.purpose, Purpose::Filter) => {
                if let Expr::Select(select) = &mut each.over
                    && let (Some(page), None) = (select.page, self.axis(select))
                {
                    let test = Expr::is(each.item, std::mem::replace(&mut select.test, Test::Any), page);
                    each.body.replace(|body| Expr::all([test, body]));
                }
                Expr::For(each)
            }
            other => other,
        }
    }

    /// Whether the page is parsed whole into a form whose wide parents get indexes.
    fn is_indexed(&self, page: Option<Var>) -> bool {
        let forms = page.and_then(|page| self.forms.get(&page));
        forms.into_iter().flatten().any(|form| matches!(form, Form::StrictJson | Form::LiteralMarkup(_)))
    }

    fn selected(&mut self, mut select: Select) -> Expr {
        if let Some((function, others)) = self.axis(&select) {
            return call(function, select.from, others, select.page);
        }
        let (test, page) = (std::mem::replace(&mut select.test, Test::Any), select.page);
        let page = page.filter(|_| !matches!(test, Test::Any)).expect("there is a call for all of an axis");
        self.plan.each(Purpose::Filter, Expr::Select(Box::new(select)), |_, node| Expr::is(node, test, page))
    }

    /// The function and its further arguments, unless the test has to be made apart from it.
    fn axis(&self, select: &Select) -> Option<(Function, Vec<Expr>)> {
        use Axis as A;
        use Function as F;
        let is_indexed = self.is_indexed(select.page);
        let from_many = select.page.is_some() && self.plan.type_of(&select.from) != Type::Node;
        let (is_any, is_element) = (matches!(select.test, Test::Any), select.test.is_element());
        let function = match (select.axis, &select.test, &select.range) {
            (A::Members, Test::Key(key), Range::First) => return Some((F::Member, vec![key.clone()])),
            (A::Members, Test::Key(key), Range::Last) => return Some((F::MemberNode, vec![key.clone()])),
            (A::Members, Test::KeyOrIndex(key, index), _) => {
                return Some((F::Child, vec![key.as_str().into(), (*index).into()]));
            }
            (A::Members, Test::Wildcard(pattern), _) => {
                return Some((F::MembersMatching, vec![pattern.as_str().into()]));
            }
            (A::Elements, ..) => F::Elements,
            (A::Items, ..) => F::Items,

            (A::Attributes, Test::Name(name), Range::First) => {
                return Some((F::AttributeNode, vec![name.as_str().into()]));
            }
            (A::Children, ..) if is_indexed => return Some(indexed_children(select)),
            (A::Children, Test::Within(top), _) => return Some((F::ChildrenWithin, vec![top.clone()])),
            (A::ChildrenOrSelf, Test::Name(name), _) => {
                return Some((F::ChildrenOrSelf, vec![Expr::tag_name(name)]));
            }
            (A::Descendants, ..) if let Some(Index::Candidates(wanted)) = &select.index => {
                return Some((F::Candidates, vec![Expr::Literal(Literal::Candidates(wanted.clone()))]));
            }
            (A::EarlierSiblings, _, Range::First) if is_element => F::PreviousElement,
            (A::LaterSiblings, _, Range::First) if is_element => F::NextElement,
            (A::Parent, ..) if is_element => F::ParentElement,
            (A::Children, ..) if is_element => F::ChildElements,
            (A::Descendants, ..) if is_element => F::ElementsInside,
            (A::LaterSiblings, ..) if is_element && !from_many => F::LaterElements,
            (A::DescendantsOrSelf, Test::NotDoctype, _) => F::AllDescendantsOrSelf,
            _ if !is_any => return None,

            (A::Parent, ..) if is_indexed => F::ParentNode,
            (A::Parent, ..) => F::Parent,
            (A::ParentOrSelf, ..) => F::ParentOrSelf,
            (A::Attributes, ..) => F::Attributes,
            (A::Children, ..) => F::Children,
            (A::Descendants, ..) => F::NodesInside,
            (axis, ..) => {
                let [from_one, from_all] = match axis {
                    A::Ancestors => [F::Ancestors, F::AllAncestors],
                    A::AncestorsOrSelf => [F::AncestorsOrSelf, F::AllAncestorsOrSelf],
                    A::DescendantsOrSelf => [F::DescendantsOrSelf, F::AllDescendantsOrSelf],
                    A::EarlierSiblings => [F::PrecedingSiblings, F::AllPrecedingSiblings],
                    A::LaterSiblings => [F::FollowingSiblings, F::AllFollowingSiblings],
                    A::Preceding => [F::Preceding, F::AllPreceding],
                    A::Following => [F::Following, F::AllFollowing],
                    _ => return None,
                };
                if from_many { from_all } else { from_one }
            }
        };
        Some((function, Vec::new()))
    }

    fn read(&self, Read { node, part, page }: Read) -> Expr {
        use Function as F;
        use TextStyle as T;
        let (function, others) = match (part, self.plan.type_of(&node)) {
            (Part::Attribute(name, style), _) => {
                let function = match style {
                    AttributeStyle::Decoded => F::AttributeValue,
                    AttributeStyle::Source => F::Attribute,
                    AttributeStyle::OrItself => F::NamedValue,
                    AttributeStyle::DecodedOrItself => F::AttributeOrItself,
                    AttributeStyle::Spelled => F::SpelledAttribute,
                    AttributeStyle::Property => F::Property,
                };
                (function, vec![name])
            }
            (Part::Markdown(base), Type::Area) => (F::AreaMarkdown, vec![base]),
            (Part::Markdown(base), _) => (F::Markdown, vec![base]),
            (Part::Text(T::Readable(memo)), _) => (F::ReadableText, vec![memo.into()]),
            (Part::Position { among, memo }, _) => {
                let functions =
                    [[F::Position, F::PositionFromEnd], [F::TypePosition, F::TypePositionFromEnd]];
                (functions[usize::from(among.namesakes)][usize::from(among.from_end)], vec![memo.into()])
            }
            (Part::Text(T::Inclusive { depth, names, are_included }), _) => {
                (F::InclusiveText, vec![depth.into(), names.into(), are_included.into()])
            }
            (part, source) => {
                let function = match (part, source) {
                    (Part::Text(T::Stripped), _) => F::StrippedJsonText,
                    (Part::Text(T::Collapsed), _) => F::CollapsedText,
                    (Part::Text(T::Numeral), Type::Area) => F::CollapsedNumeral,
                    (Part::Text(T::Numeral), _) => F::NumeralText,
                    (Part::Text(T::Visible), Type::Area) => F::AreaText,
                    (Part::Text(T::Visible), _) => F::VisibleText,
                    (Part::Text(T::VisibleNumeral), _) => F::VisibleNumeral,
                    (Part::Text(T::Lines), Type::Area) => F::AreaLines,
                    (Part::Text(T::Lines), _) => F::Lines,
                    (Part::Text(T::Link), _) => F::LinkOf,
                    (Part::Text(T::Own), _) => F::OwnText,
                    (Part::Text(T::Leading), _) => F::NodeValue,
                    (Part::Text(T::Tail), _) => F::Tail,
                    (Part::Text(_), Type::Json) => F::JsonText,
                    (Part::Text(_), Type::Area) => F::LinkText,
                    (Part::Text(_), Type::Node) => F::NodeText,
                    (Part::Text(_), _) => F::AllText,
                    (Part::Name, _) => F::NodeName,
                    (Part::LocalName, _) => F::LocalName,
                    (Part::Key, _) => F::Key,
                    (Part::Index, _) => F::NodeIndex,
                    (Part::PlainMarkup, _) => F::PlainMarkup,
                    (_, Type::Json) => F::JsonString,
                    (_, Type::Area) => F::SourceText,
                    _ => F::AllMarkup,
                };
                (function, Vec::new())
            }
        };
        call(function, node, others, page)
    }
}

fn opened(Open { text, form, wanted }: Open) -> Expr {
    let prefilters = |prefilters| Expr::Literal(Literal::Prefilters(prefilters));
    let (function, others) = match (form, wanted) {
        (Form::Markup, None) => (Function::Open, Vec::new()),
        (Form::Markup, Some(Wanted { every, first: None, .. })) => {
            (Function::OpenIfAny, vec![prefilters(every)])
        }
        (Form::Markup, Some(Wanted { every, first: Some(first), reads_wrappers })) => {
            (Function::OpenPart, vec![prefilters(every), prefilters(first), reads_wrappers.into()])
        }
        (Form::WholeMarkup, _) => (Function::OpenWhole, Vec::new()),
        (Form::LiteralMarkup(empty), _) => (Function::OpenMarkup, vec![empty.into()]),
        (Form::StrictJson, _) => (Function::OpenJson, Vec::new()),
        (Form::LenientJson, _) => (Function::ReadJson, Vec::new()),
    };
    call(function, text, others, None)
}

fn indexed_children(select: &Select) -> (Function, Vec<Expr>) {
    let (function, mut arguments) = match (&select.test, &select.index) {
        (Test::Name(name), _) => (Function::ChildrenNamed, vec![Expr::tag_name(name)]),
        (_, Some(Index::Key(key))) => (Function::ChildrenKeyed, vec![key.clone()]),
        (_, Some(Index::Property(name, value))) => {
            (Function::ChildrenHaving, vec![name.clone(), value.clone()])
        }
        _ => (Function::ChildrenBetween, Vec::new()),
    };
    arguments.extend(match &select.range {
        Range::Between { from, to, backwards } => [from.clone(), to.clone(), (*backwards).into()],
        _ => [0.into(), i64::MAX.into(), false.into()],
    });
    (function, arguments)
}

fn tested(Is { node, test, page }: Is) -> Expr {
    let (function, other) = match test {
        Test::NotDoctype => return !Function::IsDoctype.on(page, [node]),
        Test::Kind(Kind::Element) => (Function::IsElement, None),
        Test::Kind(Kind::Text) => (Function::IsText, None),
        Test::Kind(Kind::Comment) => (Function::IsComment, None),
        Test::Kind(Kind::Instruction) => (Function::IsInstruction, None),
        Test::Name(name) => (Function::HasName, Some(Expr::tag_name(&name))),
        Test::Spelling(name) => (Function::IsSpelled, Some(name.as_str().into())),
        Test::NamePart(part) => (Function::NameContains, Some(part.as_str().into())),
        Test::Key(key) => (Function::HasKey, Some(key)),
        other => unreachable!("{other:?} is only asked of an axis"),
    };
    call(function, node, Vec::from_iter(other), Some(page))
}

/// The node and its page, if `text` is all the text of one.
pub(super) fn text_of(text: &Expr, plan: &Plan) -> Option<(Expr, Var)> {
    let Expr::Read(read) = text else { return None };
    let is_whole =
        matches!(read.part, Part::Text(TextStyle::Plain)) && plan.type_of(&read.node) == Type::Node;
    is_whole.then(|| read.node.clone()).zip(read.page)
}
