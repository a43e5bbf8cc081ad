//! Tells from a field's Rust type how many values it holds, and of which typed field's type.

use syn::{GenericArgument, PathArguments, PathSegment, Type};

use crate::emit::derived::Count;

/// The crates and modules whose types are known by name. A `Date` from any other is not jiff's.
const HOMES: [&str; 6] = ["std", "core", "alloc", "jiff", "civil", "scrapec"];

/// The last segment of a type's path, if that is its bare name or starts in one of [`HOMES`].
fn known_name(ty: &Type) -> Option<&PathSegment> {
    match ty {
        Type::Group(group) => known_name(&group.elem),
        Type::Path(path) if path.qself.is_none() => {
            let segments = &path.path.segments;
            segments
                .last()
                .filter(|_| segments.len() == 1 || HOMES.iter().any(|home| segments[0].ident == home))
        }
        _ => None,
    }
}

/// How many values it holds, and the type of each.
pub(super) fn counted(ty: &Type) -> (Count, &Type) {
    if let Some(PathSegment { ident, arguments: PathArguments::AngleBracketed(generic) }) = known_name(ty)
        && let Some(GenericArgument::Type(item)) = generic.args.first()
        && (ident == "Option" || ident == "Vec")
    {
        return (if ident == "Vec" { Count::List } else { Count::Optional }, item);
    }
    (Count::Required, ty)
}

/// The type of the typed field that gives such a value.
pub(super) fn read_as(ty: &Type) -> Option<&'static str> {
    let PathSegment { ident, arguments } = known_name(ty)?;
    Some(match ident.to_string().as_str() {
        "String" | "Cow" => "text",
        "Datum" => "json",
        // chrono's `DateTime` has a parameter.
        _ if !arguments.is_none() => return None,
        "i8" | "i16" | "i32" | "i64" | "i128" | "isize" | "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => {
            "int"
        }
        "f32" | "f64" => "number",
        "bool" => "bool",
        "Date" => "date",
        "Timestamp" | "ZonedDateTime" | "DateTime" => "datetime",
        "Seconds" | "SignedDuration" | "Span" | "Duration" => "duration",
        _ => return None,
    })
}
