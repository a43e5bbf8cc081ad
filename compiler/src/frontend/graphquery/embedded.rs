//! Lowers the functions that find data in a page's scripts, tables, lists and attributes.

use super::Lowering;
use super::pipeline::Site;
use super::selection::Selection;
use crate::frontend::css;
use crate::frontend::xpath::Contexts;
use crate::ir::{Expr, Function, Purpose, Var};
use crate::mistake::Mistake;

const LINKED_DATA: &str = "script[type*='ld+json' i]";

impl<'t> Lowering<'t> {
    pub(super) fn jsonld(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let (roots, types) = (site.input.roots(&mut self.builder), self.argument(site, 0));
        let document = self.builder.bind("document", Expr::Root(roots.page));
        // An `@id` can refer to an object anywhere in the page.
        let everywhere =
            self.scripts(site, LINKED_DATA, Contexts { nodes: document, is_document: true, ..roots })?;
        let scripts = self.scripts(site, LINKED_DATA, roots)?;
        let graph = self.builder.bind("graph", Function::LinkedGraph.of([everywhere.into()]));
        let object = Function::LinkedObject.of([scripts.into(), types, graph.into()]);
        Ok(Selection::Json(self.builder.bind("json", object)))
    }

    pub(super) fn js(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let (roots, name) = (site.input.roots(&mut self.builder), self.argument(site, 0));
        let scripts = self.scripts(site, "script", roots)?;
        Ok(Selection::Json(self.builder.bind("json", Function::Assigned.of([scripts.into(), name]))))
    }

    /// The text of each script that matches `selector`, inside `roots` or among them.
    fn scripts(
        &mut self,
        site: Site<'_, 't>,
        selector: &'static str,
        roots: Contexts,
    ) -> Result<Var, Mistake> {
        if let Some(&texts) = self.scripts.get(&(selector, roots.nodes)) {
            return Ok(texts);
        }
        let since = self.builder.plan.now();
        let scripts = css::select(selector, roots, true, &mut self.builder)?;
        let text = |_: &mut _, script: Var| Expr::text(script, roots.page);
        let texts = self.builder.plan.each(Purpose::Map, scripts, text);
        let texts = self.keep(texts);
        // The selector is not in the query.
        self.builder.plan.relocate(since, |_| site.call.whole.clone());
        self.scripts.insert((selector, roots.nodes), texts);
        Ok(texts)
    }

    /// For `table`, `pairs`, `microdata` and `srcset`.
    pub(super) fn structure(&mut self, site: Site<'_, 't>) -> Selection {
        let Contexts { page, nodes, .. } = site.input.roots(&mut self.builder);
        let value = match site.call.name {
            "srcset" => return Selection::Texts(self.keep(Function::LargestImages.on(page, [nodes.into()]))),
            "table" => Function::Table.on(page, [nodes.into()]),
            "pairs" => Function::Pairs.on(page, [nodes.into()]),
            _ => {
                let (types, base) = (self.argument(site, 0), site.origin.base(None, &mut self.builder));
                Function::Microdata.on(page, [nodes.into(), types, base])
            }
        };
        Selection::Json(self.builder.bind("json", value))
    }
}
