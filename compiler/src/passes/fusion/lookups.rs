//! Finds all the members that are asked of one object, or the attributes of one element, in one visit.
//!
//! Paths share their prefixes the same way: once `a.b` and `a.c` have found `a` together, both ask one object.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::ir::{
    AttributeStyle, Axis, Expr, Form, Function, Literal, Lookup, Part, Plan, Purpose, Step, Test, Type,
    Usage, Var,
};

pub(super) fn run(plan: &mut Plan) {
    let (usage, forms, mut steps) = (Usage::of_plan(plan), plan.forms(), std::mem::take(&mut plan.steps));
    let mut fusion = Fusion {
        plan,
        usage,
        forms,
        bound: HashSet::new(),
        elements: HashSet::new(),
        visited_once: HashMap::new(),
        options: HashMap::new(),
    };
    fusion.block(&mut steps, 0);
    plan.steps = steps;
}

/// What a key is looked up in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Source {
    var: Var,
    /// It is the first of the nodes in `var`.
    is_first: bool,
    holds: Holds,
    page: Option<Var>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holds {
    Members,
    Attributes,
}

/// What an expression that looks up a key makes of the value that is found.
type Use = fn(Expr) -> Expr;

/// The lookups in one source, in a block and the blocks inside it.
#[derive(Default)]
struct Group {
    /// The index of the first step that has one.
    first: usize,
    keys: BTreeMap<String, usize>,
    /// One of them is made whenever the block runs, so the visit is too.
    is_certain: bool,
}

struct Fusion<'p> {
    plan: &'p mut Plan,
    usage: Usage,
    forms: HashMap<Var, Vec<Form>>,
    /// The variables that steps have bound so far.
    bound: HashSet<Var>,
    /// Those that hold nothing but elements.
    elements: HashSet<Var>,
    /// The nodes that no two iterations share, with the number of loops around them.
    visited_once: HashMap<Var, usize>,
    /// For the item of a loop over an option, that option.
    options: HashMap<Var, Var>,
}

impl Fusion<'_> {
    fn block(&mut self, steps: &mut Vec<Step>, loops: usize) {
        steps.iter().for_each(|step| self.bind(step, loops));
        while self.fuse(steps, loops) {}
        for step in steps {
            let mut inner = loops + usize::from(matches!(step, Step::Repeat(_) | Step::Search(_)));
            if let Step::Each { item, over, .. } = step {
                inner += usize::from(matches!(self.plan.type_of(over), Type::List(_) | Type::Sequence(_)));
                self.enter(*item, over, [loops, inner]);
            }
            step.blocks_mut().into_iter().for_each(|block| self.block(block, inner));
        }
    }

    fn bind(&mut self, step: &Step, loops: usize) {
        match step {
            Step::Let(var, _) | Step::Try(var, _) => {
                self.bound.insert(*var);
                self.visited_once.extend((loops == 0).then_some((*var, 0)));
            }
            Step::Scan(scan) => {
                self.bound.extend(scan.arms.iter().map(|arm| arm.list));
                self.elements.extend(scan.arms.iter().map(|arm| arm.list));
            }
            _ => {}
        }
    }

    fn enter(&mut self, item: Var, over: &Expr, [outer, inner]: [usize; 2]) {
        self.bound.insert(item);
        let (from, are_elements) = match over {
            Expr::Select(select)
                if matches!(select.axis, Axis::Children | Axis::Descendants | Axis::Members) =>
            {
                (select.from.as_var(), select.test.is_element())
            }
            other => (other.as_var(), other.as_var().is_some_and(|list| self.elements.contains(&list))),
        };
        self.elements.extend(are_elements.then_some(item));
        if outer == 0 || from.is_some_and(|from| self.visited_once.get(&from) == Some(&outer)) {
            self.visited_once.insert(item, inner);
        }
    }

    /// Adds a visit for each source that is asked more than once, and says whether there was one.
    fn fuse(&mut self, steps: &mut Vec<Step>, loops: usize) -> bool {
        let mut groups: BTreeMap<Source, Group> = BTreeMap::new();
        for (index, step) in steps.iter_mut().enumerate() {
            self.in_step(step, true, loops, &mut |_, source, key, _, is_certain| {
                let group =
                    groups.entry(source).or_insert_with(|| Group { first: index, ..Group::default() });
                *group.keys.entry(key).or_default() += 1;
                group.is_certain |= is_certain;
            });
        }
        groups.retain(|_, group| group.is_certain && group.keys.values().sum::<usize>() > 1);
        let mut visits: Vec<Vec<Step>> = vec![Vec::new(); steps.len()];
        let mut values: BTreeMap<(Source, String), Var> = BTreeMap::new();
        for (&source, group) in &groups {
            let lookup = self.lookup(source, group.keys.keys(), loops);
            values.extend(lookup.keys.iter().map(|(key, var)| ((source, key.clone()), *var)));
            visits[group.first].push(match (&lookup.keys[..], lookup.axis, lookup.page) {
                // The search for one name is quicker.
                ([(name, value)], Axis::Attributes, Some(page))
                    if self.plan.type_of(&lookup.from) == Type::Node =>
                {
                    Step::Let(*value, Expr::attribute(source.var, name, page))
                }
                _ => Step::Lookup(Box::new(lookup)),
            });
        }
        for (mut step, visits) in std::mem::take(steps).into_iter().zip(visits) {
            self.in_step(&mut step, true, loops, &mut |expr, source, key, used, _| {
                values.get(&(source, key)).into_iter().for_each(|&value| *expr = used(value.into()));
            });
            steps.extend(visits.into_iter().chain([step]));
        }
        !groups.is_empty()
    }

    fn lookup<'k>(&mut self, source: Source, keys: impl Iterator<Item = &'k String>, loops: usize) -> Lookup {
        let (axis, ty) = match (source.holds, source.page) {
            (Holds::Members, None) => (Axis::Members, Type::Json),
            (Holds::Members, Some(_)) => (Axis::Members, Type::Node.optional()),
            (Holds::Attributes, _) => (Axis::Attributes, Type::Text.optional()),
        };
        let mut keys: Vec<(String, Var)> =
            keys.map(|key| (key.clone(), self.plan.variable(key, ty.clone()))).collect();
        keys.sort_by_key(|(key, _)| key.len());
        self.bound.extend(keys.iter().map(|&(_, var)| var));
        self.visited_once.extend(keys.iter().map(|&(_, var)| (var, loops)));
        let from = if source.is_first { Expr::from(source.var).nth(0) } else { source.var.into() };
        Lookup { from, axis, page: source.page, keys }
    }

    /// Calls `visit` with each lookup that a visit in the block with so many `loops` around it can serve.
    fn in_step(&mut self, step: &mut Step, is_certain: bool, loops: usize, visit: &mut Visit<'_>) {
        let runs_once = is_certain && !matches!(step, Step::Scan(_) | Step::KeepFirst(..));
        step.exprs_mut().into_iter().for_each(|expr| self.in_expr(expr, runs_once, loops, visit));
        // What a loop over an option looks up in its item can be looked up in the option.
        if let Step::Each { item, over: Expr::Var(option), body, .. } = step
            && self.plan[*option].ty == Type::Node.optional()
            && self.is_fixed(*option)
        {
            self.options.insert(*item, *option);
            return body.iter_mut().for_each(|step| self.in_step(step, is_certain, loops, visit));
        }
        step.blocks_mut().into_iter().flatten().for_each(|step| self.in_step(step, false, loops, visit));
    }

    fn in_expr(&self, expr: &mut Expr, is_certain: bool, loops: usize, visit: &mut Visit<'_>) {
        if let Some((source, key, used)) = self.as_lookup(expr)
            && let source = self.outermost(source)
            && self.can_serve(source, is_certain, loops)
        {
            return visit(expr, source, key, used, is_certain);
        }
        let stops_early =
            matches!(expr, Expr::All(_) | Expr::Any(_) | Expr::If(_) | Expr::For(_) | Expr::Concat(_));
        for (index, part) in expr.parts_mut().into_iter().enumerate() {
            self.in_expr(part, is_certain && (index == 0 || !stops_early), loops, visit);
        }
    }

    fn is_fixed(&self, var: Var) -> bool {
        self.bound.contains(&var) && self.usage.get(var).changes == 0
    }

    fn can_serve(&self, source: Source, is_certain: bool, loops: usize) -> bool {
        self.is_fixed(source.var)
            && match (source.holds, source.page) {
                // Reading on in place could run into the end of the input, which is an error.
                (Holds::Members, None) => is_certain,
                // An object that is asked again and again may be wide, and then needs its index.
                (Holds::Members, Some(_)) => self.visited_once.get(&source.var) == Some(&loops),
                (Holds::Attributes, _) => true,
            }
    }

    /// Inside a loop over an option, the item is the source. Before the loop, the option stands for it.
    fn outermost(&self, source: Source) -> Source {
        let option = self.options.get(&source.var).filter(|_| !self.bound.contains(&source.var));
        Source { var: option.copied().unwrap_or(source.var), ..source }
    }

    fn as_lookup(&self, expr: &Expr) -> Option<(Source, String, Use)> {
        let attribute = |read: &Expr, node: Var, style: AttributeStyle| {
            let (name, (page, _)) = (read.attribute_of(node, style)?.as_text()?, read.reads()?);
            let source = Source { var: node, is_first: false, holds: Holds::Attributes, page: Some(page) };
            Some((source, name.to_ascii_lowercase()))
        };
        match expr {
            Expr::Select(select) if select.axis == Axis::Members => {
                let key = match &select.test {
                    Test::Key(Expr::Literal(Literal::Datum(key))) => key.as_str()?,
                    Test::Key(key) => key.as_text()?,
                    _ => return None,
                };
                let source = Source {
                    var: select.from.as_var()?,
                    is_first: false,
                    holds: Holds::Members,
                    page: select.page,
                };
                Some((source, key.to_owned(), |found| found))
            }
            Expr::Read(read) => {
                let (node, &Part::Attribute(_, style)) = (read.node.as_var()?, &read.part) else {
                    return None;
                };
                let used: Use = match style {
                    AttributeStyle::Decoded => |found| found,
                    AttributeStyle::OrItself if self.elements.contains(&node) => Expr::or_default,
                    _ => return None,
                };
                attribute(expr, node, style).map(|(source, name)| (source, name, used))
            }
            Expr::OrDefault(value) if let Expr::Read(read) = &**value => {
                let (source, name) = attribute(value, read.node.as_var()?, AttributeStyle::Property)?;
                let is_markup = !self.forms.get(&source.page?)?.contains(&Form::StrictJson);
                is_markup.then_some((source, name, |found| Function::DatumOfAttribute.of([found])))
            }
            Expr::OrDefault(value) => {
                let Expr::For(each) = first_of(value)? else { return None };
                let list = first_of(&each.over)?.as_var().filter(|list| self.elements.contains(list))?;
                let (source, name) = attribute(&each.body, each.item, AttributeStyle::OrItself)?;
                let source = Source { var: list, is_first: true, ..source };
                matches!(each.purpose, Purpose::Map).then_some((source, name, Expr::or_default))
            }
            _ => None,
        }
    }
}

/// Takes a lookup, its source, its key, what it makes of the value, and whether it is certain to be made.
type Visit<'v> = dyn FnMut(&mut Expr, Source, String, Use, bool) + 'v;

/// The items, if `expr` is the first of them.
fn first_of(expr: &Expr) -> Option<&Expr> {
    let Expr::Nth(parts) = expr else { return None };
    matches!(parts[1], Expr::Literal(Literal::Int(0))).then_some(&parts[0])
}
