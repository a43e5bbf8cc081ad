//! Works out, for each search and each list of a scan, what a set's index can narrow its elements down by.

mod search;
mod test;

use scrapec_runtime::case::folded;
use scrapec_runtime::set::Constraint;
use search::of_search;
use test::of_test;

use crate::ir::{Expr, Plan, Step, Var};

/// Leaving a constraint out only costs time, so these bound the work on a large selector.
const MOST_ALTERNATIVES: usize = 64;
const MOST_CONSTRAINTS: usize = 32;
/// Attributes that the elements which are asked for them nearly always have.
const USUAL: [&str; 4] = ["class", "content", "href", "src"];

pub(crate) fn run(plan: &mut Plan) {
    let mut found = Vec::new();
    for step in &plan.steps {
        step.walk(&mut |step| match step {
            Step::Search(search) => found.push((search.element, of_search(search))),
            Step::Scan(scan) => found.extend(scan.arms.iter().map(|arm| {
                let alternatives: Vec<_> =
                    of_test(&arm.test, scan.element).into_iter().map(Chain::constraints).collect();
                (arm.list, alternatives.join(&Constraint::Or))
            })),
            _ => {}
        });
    }
    found.into_iter().for_each(|(var, constraints)| plan.variables[var.0].constraints = constraints);
}

/// One way in which an element can pass a test. The default rules nothing out.
#[derive(Clone, Default)]
struct Chain {
    /// What the page must have somewhere.
    elsewhere: Vec<Constraint>,
    /// What leads to an element around it.
    around: Vec<Constraint>,
    own: Vec<Constraint>,
}

impl Chain {
    fn own(own: impl IntoIterator<Item = Constraint>) -> Chain {
        Chain { own: own.into_iter().collect(), ..Chain::default() }
    }

    fn elsewhere(mut constraints: Vec<Constraint>) -> Chain {
        constraints.extend((!constraints.is_empty()).then_some(Constraint::Anywhere));
        Chain { elsewhere: constraints, ..Chain::default() }
    }

    fn len(&self) -> usize {
        self.elsewhere.len() + self.around.len() + self.own.len()
    }

    fn and(mut self, other: &Chain) -> Chain {
        if self.len() + other.len() <= MOST_CONSTRAINTS {
            self.elsewhere.extend_from_slice(&other.elsewhere);
            self.own.extend_from_slice(&other.own);
            if !other.around.is_empty() {
                let earlier = std::mem::replace(&mut self.around, other.around.clone());
                self.elsewhere.extend(Chain::elsewhere(earlier).elsewhere);
            }
        }
        self
    }

    fn constraints(mut self) -> Vec<Constraint> {
        // That an attribute is there takes a pass over the page to find out, and may say nothing new.
        let has_value = self
            .own
            .iter()
            .any(|constraint| matches!(constraint, Constraint::Word(..) | Constraint::Part(..)));
        self.own
            .retain(|constraint| !matches!(constraint, Constraint::Attribute(name) if has_value || USUAL.contains(&&**name)));
        // A word is the likeliest to be missing, and the quickest to look up.
        self.own.sort_by_key(|constraint| match constraint {
            Constraint::Word(..) => 0,
            Constraint::Named(_) => 1,
            _ => 2,
        });
        self.around.extend((!self.around.is_empty()).then_some(Constraint::Inside));
        [self.elsewhere, self.around, self.own].concat()
    }
}

/// For a value that holds `literal`. `edges` says whether a word of the value starts, and ends, where it does.
fn of_literal(name: &Expr, literal: &str, edges: [bool; 2]) -> Option<Vec<Constraint>> {
    let (name, literal) = (attribute_name(name)?, folded(literal));
    let pieces: Vec<&str> = literal.split(|c| c <= ' ').collect();
    let whole = pieces.iter().take(pieces.len() - usize::from(!edges[1])).skip(usize::from(!edges[0]));
    let words = whole.filter(|word| !word.is_empty()).take(MOST_CONSTRAINTS / 8);
    let words: Vec<Constraint> =
        words.map(|&word| Constraint::Word(name.clone().into(), word.to_owned().into())).collect();
    if !words.is_empty() {
        return Some(words);
    }
    let longest = pieces.into_iter().max_by_key(|piece| piece.len()).filter(|piece| !piece.is_empty())?;
    Some(vec![Constraint::Part(name.into(), longest.to_owned().into())])
}

fn has_attribute(name: &Expr) -> Option<Vec<Constraint>> {
    Some(vec![Constraint::Attribute(attribute_name(name)?.into())])
}

fn attribute_name(name: &Expr) -> Option<String> {
    let ends_plainly = |end: &[u8; 2]| end.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-');
    let is_plain = |name: &&str| {
        name.as_bytes().last_chunk().is_some_and(ends_plainly)
            && name.bytes().all(|byte| byte.is_ascii_graphic())
    };
    name.as_text().filter(is_plain).map(str::to_ascii_lowercase)
}

fn is(expr: &Expr, wanted: Var) -> bool {
    matches!(expr, Expr::Var(var) if *var == wanted)
}
