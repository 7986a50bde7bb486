//! The C++ names of the structs, and the checks that the host's compiler lays them out as Rust does.

use super::in_namespace;
use crate::api::{Api, Item, Role};
use crate::text::Text;

pub fn header(api: &Api) -> String {
    let about = "The structs, which start with their defaults, and their sizes and offsets.";
    super::header("types", about, &["<cstddef>", "\"../talus.h\""], |out| {
        for (item, _) in api.structs().filter(|(_, record)| record.role == Role::Handle) {
            let name = item.c_name();
            for sign in ["==", "!="] {
                out.line(format!("constexpr bool operator{sign}({name} a, {name} b) {{"));
                out.line(format!("    return a.bits {sign} b.bits;\n}}"));
            }
        }
        out.gap();
        in_namespace(out, |out| {
            for (item, _) in api.structs().filter(|(_, record)| record.role != Role::Growable) {
                out.line(format!("using {} = {};", item.name, item.c_name()));
            }
            for (item, _) in api.structs().filter(|(_, record)| record.role == Role::Growable) {
                growable(out, api, item);
            }
        });
        layout_checks(out, api);
    })
}

fn growable(out: &mut Text, api: &Api, item: &Item) {
    let (name, base) = (&item.name, item.c_name());
    out.gap();
    out.comment(&api.c_doc(&item.doc));
    out.line(format!("struct {name} : {base} {{"));
    out.indented(|out| {
        out.line(format!("{name}() noexcept : {base}() {{"));
        out.line(match api.init_of(name) {
            Some(init) => format!("    {init}(this, sizeof({base}));"),
            None => format!("    size = sizeof({base});"),
        });
        out.line("}");
        out.line(format!("{name}(const {base}& other) noexcept : {base}(other) {{}}"));
    });
    out.line("};");
}

fn layout_checks(out: &mut Text, api: &Api) {
    out.gap();
    out.line("// These fail where a compiler would lay a struct out otherwise than the library.");
    for (item, record) in api.structs() {
        let (name, layout) = (item.c_name(), api.struct_layout(record));
        out.line(format!("static_assert(sizeof(talus::{}) == {});", item.name, layout.size));
        for (field, offset) in record.fields.iter().zip(layout.offsets).skip(1) {
            out.line(format!("static_assert(offsetof({name}, {}) == {offset});", field.name));
        }
    }
}
