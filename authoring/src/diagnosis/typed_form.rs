//! Names the typed field that does what an untyped one was probably meant to do.

use scrapec_compiler::ir::Type;

/// How a field without children is declared with a type.
pub(super) struct TypedForm {
    name: String,
    ty: &'static str,
}

impl TypedForm {
    /// For the field that has this key and type. One in `[ ]`, or alone in its query, has no key.
    pub fn of(key: Option<&str>, ty: &Type) -> TypedForm {
        let name = key.filter(|_| !matches!(ty, Type::List(_))).unwrap_or("NAME").to_owned();
        TypedForm { name, ty: if ty.clone().item() == Type::Float { "number" } else { "text" } }
    }

    pub fn for_several_nodes(&self) -> String {
        let TypedForm { name, ty } = self;
        format!("write `{name}: {ty}` for the first of them, or `{name}: [{ty}]` for a list of all")
    }

    pub fn for_code(&self) -> String {
        let name = &self.name;
        format!("write `{name}: text` or `{name}: lines`, which leave out scripts and styles")
    }
}
