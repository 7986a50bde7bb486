//! The C header, and the checks that a C or C++ compiler lays it out as Rust does.

use crate::api::{Api, Item, Kind, Member, Type, Value};
use crate::text::{NOTICE, Text, digits};

pub fn header(api: &Api) -> String {
    let mut out = Text::default();
    out.line(format!("// {NOTICE}"));
    out.gap();
    include_str!("opening.h").lines().for_each(|line| out.line(line));
    for chapter in &api.chapters {
        out.gap();
        let rule = format!("// {}", "-".repeat(97));
        [&rule, &format!("// {}", chapter.title), &rule].iter().for_each(|line| out.line(line));
        let mut last_enumeration = None;
        for item in &chapter.items {
            let enumeration = match &item.kind {
                Kind::Alias(_) => Some(item.name.as_str()),
                Kind::Constant { ty, .. } => ty.named(),
                _ => None,
            };
            if enumeration.is_none() || enumeration != last_enumeration {
                out.gap();
            }
            last_enumeration = enumeration;
            write_item(&mut out, api, item);
        }
    }
    out.gap();
    out.line("#ifdef __cplusplus\n}\n#endif\n\n#endif");
    out.finish()
}

fn write_item(out: &mut Text, api: &Api, item: &Item) {
    let name = item.c_name();
    out.comment(&api.c_doc(&item.doc));
    match &item.kind {
        Kind::Constant { ty, value } => {
            out.line(format!("#define {name} {}", literal(*value, api.resolve(ty))));
        }
        Kind::Alias(ty) => out.line(format!("typedef {};", declare(&name, ty))),
        Kind::Struct(record) => {
            out.line(format!("typedef struct {name} {{"));
            out.indented(|out| {
                for field in &record.fields {
                    out.comment(&api.c_doc(&field.doc));
                    out.line(format!("{};", declare(&field.name, &field.ty)));
                }
            });
            out.line(format!("}} {name};"));
        }
        Kind::Function(function) => {
            let parameter = |member: &Member| declare(&member.name, &member.ty);
            let mut parameters: Vec<_> = function.parameters.iter().map(parameter).collect();
            if parameters.is_empty() {
                parameters.push("void".to_owned());
            }
            let head = format!("TALUS_API {}", declare(&name, &function.returns));
            out.declaration(&head, &parameters);
        }
    }
    if let Some((target, inline)) = item.initialises() {
        out.line(format!("static inline Talus{target} {inline}(void) {{"));
        out.line(format!("    Talus{target} def;"));
        out.line(format!("    {name}(&def, sizeof def);"));
        out.line("    return def;\n}");
    }
}

pub fn spell(ty: &Type) -> String {
    match ty {
        Type::Void => "void".to_owned(),
        Type::Char => "char".to_owned(),
        Type::Integer { signed: true, bytes } => format!("int{}_t", bytes * 8),
        Type::Integer { signed: false, bytes } => format!("uint{}_t", bytes * 8),
        Type::Float { bytes: 4 } => "float".to_owned(),
        Type::Float { .. } => "double".to_owned(),
        Type::Named(name) => format!("Talus{name}"),
        Type::Pointer { to, constant: false } => format!("{}*", spell(to)),
        Type::Pointer { to, .. } if matches!(**to, Type::Pointer { .. }) => {
            format!("{} const*", spell(to))
        }
        Type::Pointer { to, .. } => format!("const {}*", spell(to)),
        Type::Array { of, length } => format!("{}[{length}]", spell(of)),
    }
}

fn declare(name: &str, ty: &Type) -> String {
    match ty {
        Type::Array { of, length } => declare(&format!("{name}[{length}]"), of),
        _ => format!("{} {name}", spell(ty)),
    }
}

fn literal(value: Value, ty: &Type) -> String {
    let suffix = match ty {
        Type::Float { bytes: 4 } => "f",
        Type::Integer { signed: false, bytes: 8 } => "ull",
        Type::Integer { signed: true, bytes: 8 } => "ll",
        Type::Integer { signed: false, .. } => "u",
        _ => "",
    };
    let text = digits(value) + suffix;
    if text.starts_with('-') { format!("({text})") } else { text }
}

/// Compiles as C99 and as C++, and fails to where a size or offset differs.
pub fn layout_checks(api: &Api) -> String {
    let mut out = Text::default();
    out.line(format!("// {NOTICE}"));
    out.line("// Compiles, as C or C++, only if each struct has the layout that the library uses.");
    out.line("\n#include <stddef.h>\n\n#include \"talus.h\"\n");
    out.line("#define SIZE(T, n) typedef char size_of_##T[sizeof(T) == (n) ? 1 : -1]");
    out.line(
        "#define AT(T, f, n) typedef char offset_of_##T##_##f[offsetof(T, f) == (n) ? 1 : -1]",
    );
    for (item, record) in api.structs() {
        let (name, layout) = (item.c_name(), api.struct_layout(record));
        out.gap();
        out.line(format!("SIZE({name}, {});", layout.size));
        for (field, offset) in record.fields.iter().zip(layout.offsets) {
            out.line(format!("AT({name}, {}, {offset});", field.name));
        }
    }
    out.finish()
}
