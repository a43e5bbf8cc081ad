//! Grades ScrapeMark's searches for elements and words. They are called anchors, as captures lie between them.

use scrapec::runtime::navigate::search;
use scrapec::runtime::{Area, Node, TagName, dom, read};
use scrapec_compiler::ir::{Expr, Search, Step, Var};

use super::candidates::MOST_CANDIDATES;
use super::state::Tracer;
use crate::diagnosis::grade::{Focus, Grade, best, loss, narrow_down};
use crate::diagnosis::location::Location;
use crate::diagnosis::plan_facts::{anchor, attribute_read, follows_link};

/// How many times links are followed again, to see what fails behind them.
const MOST_REFETCHES: usize = 4;
/// Of the elements whose start tag is wrong, how many have their content graded.
const GRADED_MISSES: usize = 12;

impl<'a> Tracer<'a, '_> {
    pub(super) fn focus_on(&self, var: Var) -> Focus {
        self.at(var, &Focus::default())
    }

    pub(super) fn area(&mut self, expr: &'a Expr) -> Area {
        self.machine.value(expr).area().expect("a search is in an area")
    }

    /// The area that an anchor searches, and its page.
    pub(super) fn scope(&mut self, step: &'a Step) -> Option<(Area, Var)> {
        match step {
            Step::Search(search) => Some((self.area(&search.within), search.page)),
            Step::Expect(_, Expr::Call { arguments, page: Some(page), .. }) => {
                Some((self.area(&arguments[1]), *page))
            }
            _ => None,
        }
    }

    /// The part of the pattern that `var` stands for, and what that matched.
    pub(super) fn matched(&mut self, var: Var) -> Option<(std::ops::Range<usize>, Location)> {
        let location = self.location_of(&self.machine.variable(var), self.facts.page_of_var(var));
        self.plan[var].span.clone().zip(location)
    }

    /// The grade of an anchor that fails in `area`.
    pub(super) fn anchor(&mut self, step: &'a Step, area: Area, page: Var) -> Grade {
        let location = Some(self.location_at(page, area.range(), 0));
        let (wanted, literal, var, grade) = match step {
            Step::Search(search) => (
                format!("<{}>", search.spelling),
                search.spelling.clone(),
                search.element,
                self.search(search, area),
            ),
            _ => {
                let (var, words) =
                    (anchor(step).expect("it is an anchor"), self.text(step.exprs()[0].parts()[0]));
                (words.clone(), words.clone(), var, self.words(&words, area, page, &self.focus_on(var)))
            }
        };
        let focus = self.focus_on(var).on(location);
        grade.unwrap_or_else(|| focus.lacks(loss::NOTHING, &literal, wanted, None, false))
    }

    fn words(&mut self, words: &str, area: Area, page: Var, focus: &Focus) -> Option<Grade> {
        let texts = self.machine.page_mut(page).texts_in(area);
        let grades = texts.into_iter().filter_map(|text| {
            let actual = read::collapsed_text(text, self.machine.page_mut(page));
            let focus = focus.on(Some(self.location_at(page, text.range(), 0)));
            self.candidates_graded += 1;
            (!actual.is_empty()).then(|| (self.wrong_value(words, &actual, &focus, str::to_owned), None))
        });
        best(grades)
    }

    fn search(&mut self, search: &'a Search, area: Area) -> Option<Grade> {
        let elements = self.machine.page_mut(search.page).elements_in(area);
        let mut heads =
            Vec::from_iter(elements.into_iter().map(|element| (self.start_tag(search, element), element)));
        narrow_down(&mut heads, |(grade, _)| grade);
        let (mut grades, mut misses) = (Vec::new(), 0);
        for (head, element) in heads {
            if self.candidates_graded > MOST_CANDIDATES && !grades.is_empty() {
                break;
            }
            misses += usize::from(!head.is_exact());
            self.enter(search, element, area);
            // Far down the list, only content that matches as it is can make up for the start tag.
            let inside = match misses <= GRADED_MISSES {
                true => self.sequence(&search.inside),
                false if self.all_pass(&search.inside) => {
                    Grade { passed: search.inside.len(), ..Grade::default() }
                }
                false => continue,
            };
            let reached = self.matched(search.element);
            let inside = inside.amend(|mismatch| mismatch.reached = mismatch.reached.take().or(reached));
            grades.push((head.and(inside), Some(self.location_of_node(element, search.page))));
        }
        best(grades)
    }

    fn all_pass(&mut self, steps: &'a [Step]) -> bool {
        steps.iter().all(|step| !follows_link(step) && self.passes(step))
    }

    fn enter(&mut self, search: &'a Search, element: Node, mut area: Area) {
        let (span, content) = search::enter(element, &mut area, self.machine.page_mut(search.page));
        self.machine.set(search.element, element);
        self.machine.set(search.span, span);
        self.machine.set(search.content, content);
    }

    /// The first match in `area` of a search that follows no link. It overwrites the search's variables.
    pub(super) fn first_match(&mut self, search: &'a Search, area: Area) -> Option<Node> {
        let (name, mut rest) = (TagName::new(&search.spelling), area);
        while let Some(element) = search::next_element(name, &mut rest, self.machine.page_mut(search.page)) {
            self.enter(search, element, area);
            if self.all_pass(&search.tests) && self.all_pass(&search.inside) {
                return Some(element);
            }
        }
        None
    }

    fn start_tag(&mut self, search: &'a Search, element: Node) -> Grade {
        self.candidates_graded += 1;
        self.machine.set(search.element, element);
        let (page, location) = (search.page, self.location_of_node(element, search.page));
        let focus = self.focus_on(search.element).on(Some(location));
        let mut grade = match dom::has_name(element, TagName::new(&search.spelling), self.machine.page(page))
        {
            true => Grade::PASSED,
            false => {
                self.wrong_name(&search.spelling, &dom::markup_name(element, self.machine.page(page)), &focus)
            }
        };
        let starts_attribute = |step: &Step| attribute_read(step.exprs()[0]).is_some();
        for tests in search.tests.chunk_by(|_, next| !starts_attribute(next)) {
            let own = self.attribute(tests, element, page, &focus);
            grade = grade.and(own.amend(|mismatch| mismatch.step = focus.place.start));
        }
        grade
    }

    /// Grades the step that reads an attribute, and those that look for words in its value.
    fn attribute(&mut self, tests: &'a [Step], element: Node, page: Var, focus: &Focus) -> Grade {
        let Some(failed) = tests.iter().position(|test| !self.passes(test)) else { return Grade::PASSED };
        let (Some(value), Some((_, name))) = (anchor(&tests[0]), attribute_read(tests[0].exprs()[0])) else {
            return Grade::PASSED;
        };
        let focus = self.at(value, focus);
        let Some(test) = tests.get(failed.max(1)) else {
            return self.no_attribute(element, &name, page, &focus);
        };
        let (words, spell) =
            (self.text(test.exprs()[0].parts()[0]), |text: &str| format!("{name}=\"{text}\""));
        let Some(attribute) = dom::attribute(element, &name, self.machine.page(page)) else {
            let tag = focus.location.as_ref().map(|location| location.sample(self.input).to_owned());
            return focus.lacks(loss::NO_ATTRIBUTE, &words, spell(&words), tag, false);
        };
        let focus = focus.on(Some(self.location_of_node(attribute, page)));
        self.wrong_value(&words, &dom::text(attribute, self.machine.page(page)), &focus, spell)
    }

    /// Grades anchors in turn. After one that fails, the next starts where that one did.
    pub(super) fn sequence(&mut self, steps: &'a [Step]) -> Grade {
        let (mut grade, mut previous) = (Grade::default(), None);
        for step in steps {
            if anchor(step).is_none() && !grade.is_exact() {
                break;
            }
            if follows_link(step) {
                self.refetches += 1;
                if self.refetches > MOST_REFETCHES {
                    return grade.and(Focus::default().fails(loss::NOTHING, "no linked page matches"));
                }
            }
            if self.passes(step) {
                (grade, previous) = (grade.and(Grade::PASSED), anchor(step).or(previous));
                continue;
            }
            let (Some(found), Some((area, page))) = (anchor(step), self.scope(step)) else {
                return grade.and(self.dead_link(step));
            };
            let reached = previous.and_then(|previous| self.matched(previous));
            let own = self.anchor(step, area, page);
            grade = grade.and(own.amend(|mismatch| mismatch.reached = mismatch.reached.take().or(reached)));
            self.machine.set(found, area.before(area));
        }
        grade
    }

    pub(super) fn dead_link(&mut self, step: &'a Step) -> Grade {
        let Step::Follow(page, link) = step else { return Grade::default() };
        let (url, location) = (self.text(link), self.locations(link).into_iter().next());
        self.focus_on(*page).on(location).fails(loss::OTHER_VALUE, format!("the link {url:?} is dead"))
    }
}
