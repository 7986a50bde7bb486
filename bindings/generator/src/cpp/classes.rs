//! A class for each kind of handle, and the interfaces that follow the queries and the events.

use super::method::{Method, class_of, disposal};
use super::{header, in_namespace, list};
use crate::api::{Api, Item, Role, Type};
use crate::signature::{self, Lifetime};
use crate::text::Text;

pub fn declarations(api: &Api, methods: &[Method]) -> String {
    let standard = ["<string>", "<tuple>", "<vector>"];
    let includes = [standard, ["\"arguments.hpp\"", "\"owners.hpp\"", "\"types.g.hpp\""]].concat();
    let handles = || api.structs().filter(|(_, record)| record.role == Role::Handle).map(|it| it.0);
    header("classes", "Every call, by class. Read this one.", &includes, |out| {
        in_namespace(out, |out| {
            handles().for_each(|handle| out.line(format!("class {};", class_of(&handle.name))));
            out.gap();
            out.line("/// The library's `TALUS_ABI_VERSION`, which must be at least the header's.");
            out.line("inline uint32_t abi_version() { return talus_abi_version(); }");
            for method in methods.iter().filter(|method| method.class.is_none()) {
                declare(out, method, "inline ");
            }
            handles().for_each(|handle| class(out, api, handle, methods));
            query_handler(out, methods);
            queries(out, methods);
            event_listener(out, api);
        });
    })
}

pub fn definitions(methods: &[Method]) -> String {
    let about = "The definitions of what classes.g.hpp declares.";
    header("calls", about, &["\"classes.g.hpp\"", "\"lists.hpp\""], |out| {
        in_namespace(out, |out| {
            methods.iter().for_each(|method| define(out, method));
            for query in queries_of(methods) {
                define(out, &redirected(query));
            }
        });
    })
}

fn qualifier(method: &Method) -> &'static str {
    if method.class.is_some() && !method.is_static { " const" } else { "" }
}

fn declare(out: &mut Text, method: &Method, prefix: &str) {
    out.gap();
    out.comment(&method.doc);
    if method.is_template {
        out.line("template <class Visit>");
    }
    let head = format!("{prefix}{} {}", method.returns, method.name);
    list(out, &head, &method.parameters(true), &format!("){};", qualifier(method)));
}

fn define(out: &mut Text, method: &Method) {
    out.gap();
    if method.is_template {
        out.line("template <class Visit>");
    }
    let scope = method.class.as_ref().map_or(String::new(), |class| format!("{class}::"));
    let head = format!("inline {} {scope}{}", method.returns, method.name);
    list(out, &head, &method.parameters(false), &format!("){} {{", qualifier(method)));
    out.indented(|out| method.body.lines().for_each(|line| out.line(line)));
    out.line("}");
}

fn class(out: &mut Text, api: &Api, handle: &Item, methods: &[Method]) {
    let (id, name) = (&handle.name, class_of(&handle.name));
    let lifetime = signature::lifetime(api, &Type::Named(id.clone()));
    let in_world = lifetime == Some(Lifetime::InWorld);
    let disposal = disposal(api, id).filter(|_| lifetime != Some(Lifetime::Counted));
    out.gap();
    out.comment(&api.c_doc(&handle.doc));
    out.line(format!("class {name} : public Handle<{id}> {{\n  public:"));
    out.indented(|out| {
        out.line(format!("{name}() = default;"));
        out.line(if in_world {
            format!(
                "{name}(WorldId its_world, {id} its_id) : Handle(its_id), world_(its_world) {{}}"
            )
        } else {
            format!("explicit {name}({id} its_id) : Handle(its_id) {{}}")
        });
        let owner = if disposal.is_some() { "Owned" } else { "Shared" };
        out.line("/// The owner would end at once. Keep it, or call its `detach`.");
        out.line(format!("{name}({owner}<{name}>&&) = delete;"));
        out.line(format!("{name}& operator=({owner}<{name}>&&) = delete;"));
        if in_world {
            out.gap();
            out.line("World world() const { return World(world_); }");
        }
        for method in methods.iter().filter(|method| method.class.as_deref() == Some(name)) {
            declare(out, method, if method.is_static { "static " } else { "" });
        }
    });
    if let Some(verb) = disposal {
        out.line(format!("\n  protected:\n    Status dispose() const {{ return {verb}(); }}"));
    }
    if in_world {
        out.line("\n  private:\n    WorldId world_{};");
    }
    out.line("};");
}

/// The world's queries, named as a handler names them.
fn queries_of(methods: &[Method]) -> impl Iterator<Item = Method> {
    let queries = methods.iter().filter(|method| method.class.as_deref() == Some("World"));
    queries.filter_map(|method| {
        let name = method.name.strip_prefix("query_")?.to_owned();
        let doc = vec![format!("As `{}`.", method.function)];
        Some(Method { name, doc, class: Some("Queries".to_owned()), ..method.clone() })
    })
}

fn query_handler(out: &mut Text, methods: &[Method]) {
    out.gap();
    out.line(
        "/// Answers `Queries`. Each method asks the world unless you override it, for instance",
    );
    out.line("/// to ask a rewound copy.");
    out.line("class QueryHandler {\n  public:\n    virtual ~QueryHandler() = default;");
    out.indented(|out| {
        for query in queries_of(methods).filter(|query| !query.is_convenience) {
            out.gap();
            let parameters = [vec!["World world".to_owned()], query.parameters(false)].concat();
            list(out, &format!("virtual {} {}", query.returns, query.name), &parameters, ") {");
            let arguments = query.arguments().join(", ");
            out.line(format!("    return world.query_{}({arguments});", query.name));
            out.line("}");
        }
    });
    out.line("};");
}

fn queries(out: &mut Text, methods: &[Method]) {
    out.gap();
    out.line(
        "/// A world's queries, through a handler that can be replaced. Give this to game code.",
    );
    out.line("class Queries {\n  public:");
    out.indented(|out| {
        out.line("Queries() = default;");
        out.line("explicit Queries(WorldId world) : world_(world) {}");
        out.gap();
        out.line("/// It is not owned. Null goes back to asking the world.");
        out.line("void set_handler(QueryHandler* handler) { handler_ = handler; }");
        queries_of(methods).for_each(|query| declare(out, &query, ""));
    });
    out.line("\n  private:\n    World world_;\n    QueryHandler* handler_ = nullptr;\n};");
}

fn redirected(query: Method) -> Method {
    if query.is_convenience {
        return Method { body: query.body.replace("World::query_", "Queries::"), ..query };
    }
    let (name, arguments) = (&query.name, query.arguments().join(", "));
    let body = format!(
        "if (handler_) return handler_->{name}(world_, {arguments});\n\
         return world_.query_{name}({arguments});"
    );
    Method { body, ..query }
}

fn event_listener(out: &mut Text, api: &Api) {
    let kinds: Vec<_> = api.constants_of("EventKind").map(|(item, _)| item).collect();
    let method = |kind: &Item| kind.name.replacen("EVENT", "on", 1).to_lowercase();
    out.gap();
    out.line("/// Override the kinds that you have subscribed to, and call `dispatch_events`.");
    out.line("class EventListener {\n  public:\n    virtual ~EventListener() = default;\n");
    out.indented(|out| {
        out.line("/// Gets every event, and passes it on by its kind.");
        out.line("virtual void on_event(const Event& event) {");
        out.indented(|out| {
            out.line("switch (event.kind) {");
            for kind in &kinds {
                out.line(format!("case {}: return {}(event);", kind.c_name(), method(kind)));
            }
            out.line("default: return;");
            out.line("}");
        });
        out.line("}");
        for kind in &kinds {
            out.gap();
            out.comment(&api.c_doc(&kind.doc));
            out.line(format!("virtual void {}(const Event& /*event*/) {{}}", method(kind)));
        }
    });
    out.line("};");
}
