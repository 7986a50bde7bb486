//! Reads the plugin's C++ as far as Unreal's header tool would. It relies on clang-format's layout.

use anyhow::Result;

use super::files;
use crate::build::Build;

/// A pattern that is compiled once.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($text).expect("the pattern is valid")
        });
        &*PATTERN
    }};
}
pub(crate) use pattern;

pub struct Source {
    pub path: String,
    pub text: String,
}

/// A `UCLASS`, `USTRUCT`, `UENUM` or `UINTERFACE`, or the `I` class of the last.
pub struct Reflected<'a> {
    /// Its macro. It is empty for an `I` class.
    pub kind: &'a str,
    pub specifiers: &'a str,
    pub name: &'a str,
    pub bases: Vec<&'a str>,
    pub body: &'a str,
    /// The line of its `GENERATED_BODY`.
    pub line: Option<usize>,
}

/// A `UPROPERTY` or a `UFUNCTION`.
pub struct Member<'a> {
    pub is_function: bool,
    pub is_private: bool,
    pub has_tooltip: bool,
    pub has_value: bool,
    pub specifiers: &'a str,
    /// Without its default value, body or semicolon.
    pub declaration: &'a str,
    pub name: &'a str,
    /// That of a property or a result, and then those of the parameters.
    pub types: Vec<&'a str>,
}

impl Source {
    /// The headers and implementation files under a folder.
    pub fn all(build: &Build, folder: &str) -> Result<Vec<Self>> {
        let paths = files(build, folder)?.into_iter();
        let paths = paths.filter(|path| path.ends_with(".h") || path.ends_with(".cpp"));
        let read = |path| Ok(Self { text: build.shell.read_file(&path)?.replace('\r', ""), path });
        paths.map(read).collect()
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn is_header(&self) -> bool {
        self.path.ends_with(".h")
    }

    pub fn generated_header(&self) -> String {
        self.name().replace(".h", ".generated.h")
    }

    pub fn includes(&self) -> Vec<&str> {
        let found = pattern!(r#"(?m)^#include ["<](.+)[">]"#).captures_iter(&self.text);
        found.map(|found| found.extract::<1>().1[0]).collect()
    }

    pub fn reflected(&self) -> Vec<Reflected<'_>> {
        let head = pattern!(
            r"(?ms)^(?:(U[A-Z]+)\((.*?)\)\n)?(?:enum )?(?:class|struct) (?:\w+_API )?(\w+)([^;{]*)\{(.*?)^\};"
        );
        let read = |found: regex_lite::Captures<'_>| {
            let part = |at| found.get(at).map_or("", |part| &self.text[part.range()]);
            let start = found.get(5).map_or(0, |body| body.start());
            let marker = part(5).find("GENERATED_BODY()");
            let bases = part(4).split([':', ',']).filter_map(|base| base.split_whitespace().last());
            Reflected {
                kind: part(1),
                specifiers: part(2),
                name: part(3),
                bases: bases.collect(),
                body: part(5),
                line: marker.map(|at| self.text[..start + at].matches('\n').count() + 1),
            }
        };
        let all = head.captures_iter(&self.text).map(read);
        all.filter(|it| !it.kind.is_empty() || it.line.is_some()).collect()
    }
}

impl<'a> Reflected<'a> {
    pub fn members(&self) -> Vec<Member<'a>> {
        let body = self.body;
        let head = pattern!(r"(?s)(\*/\s*)?U(PROPERTY|FUNCTION)\((.*?)\)\n\s*([^;{]*)");
        let read = |found: regex_lite::Captures<'_>| {
            let part = |at| found.get(at).map_or("", |part| &body[part.range()]);
            let before = &body[..found.get(0).map_or(0, |all| all.start())];
            let access = pattern!(r"(?m)^(public|protected|private):").find_iter(before).last();
            let is_function = part(2) == "FUNCTION";
            let declaration = if is_function { part(4).trim() } else { without_value(part(4)) };
            let (front, rest) = declaration.split_once('(').unwrap_or((declaration, ""));
            let (result, name) = front.rsplit_once(char::is_whitespace).unwrap_or(("", front));
            let parameters = rest.rsplit_once(')').map_or("", |it| it.0).split(',');
            let parameters = parameters.filter_map(|it| without_value(it).rsplit_once(' '));
            Member {
                is_function,
                is_private: access.map_or(self.kind == "UCLASS", |it| it.as_str() == "private:"),
                has_tooltip: !part(1).is_empty(),
                has_value: part(4).contains('='),
                specifiers: part(3),
                declaration,
                name,
                types: [result].into_iter().chain(parameters.map(|it| it.0)).collect(),
            }
        };
        head.captures_iter(body).map(read).collect()
    }
}

fn without_value(declaration: &str) -> &str {
    declaration.split('=').next().unwrap_or_default().trim()
}
