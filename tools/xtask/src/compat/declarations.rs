//! The public declarations in a source file of the C++ or the C# wrapper.
//!
//! It follows braces and skips bodies, which is enough for code as plain as the wrappers'.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::Peekable;
use std::vec::IntoIter;

use regex_lite::Regex;

/// Each qualified name, with the signature of each overload. A type has only an empty one.
pub type Declarations = BTreeMap<String, BTreeSet<String>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Cpp,
    CSharp,
}

const SCOPES: [&str; 5] = ["namespace", "class", "struct", "interface", "enum"];
/// Words that a caller's code does not depend on.
const UNSEEN: [&str; 4] = ["inline", "unsafe", "readonly", "extern"];

pub fn read(source: &str, language: Language, found: &mut Declarations) {
    let ignored = r#"//.*|/\*(?s:.*?)\*/|#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'"#;
    let pattern = Regex::new(&format!(r"{ignored}|(\w+|::|\S)")).expect("the pattern is valid");
    let tokens = pattern.captures_iter(source).filter_map(|it| Some(it.get(1)?.as_str()));
    let tokens = tokens.collect::<Vec<_>>().into_iter().peekable();
    Reader { tokens, language, found }.scope("", "namespace");
}

struct Reader<'a> {
    tokens: Peekable<IntoIter<&'a str>>,
    language: Language,
    found: &'a mut Declarations,
}

impl Reader<'_> {
    /// Reads to the brace that closes a scope. `prefix` qualifies the names in it.
    fn scope(&mut self, prefix: &str, kind: &str) {
        let mut is_open = match self.language {
            Language::Cpp => kind != "class",
            Language::CSharp => ["interface", "enum"].contains(&kind),
        };
        let separator = if kind == "enum" { "," } else { ";" };
        loop {
            let (head, end) = self.head(separator);
            let has = |word| head.iter().any(|it| it == word);
            if end == ":" {
                is_open = !has("private");
                continue;
            }
            let is_public = is_open || has("public") || has("protected") && !has("private");
            let is_deleted = end == "=" && self.tokens.peek() == Some(&"delete");
            match head.iter().position(|word| SCOPES.contains(&word.as_str())) {
                Some(at) if !head[..at].iter().any(|word| word.starts_with('(')) => {
                    if end == "{" {
                        self.inner_scope(prefix, &head[at..], is_public);
                    }
                }
                _ => {
                    if is_public && !is_deleted {
                        self.member(prefix, &head);
                    }
                    match end {
                        "{" => drop(self.group("{", "}")),
                        "=" => self.skip_value(separator),
                        _ => {}
                    }
                }
            }
            if end == "}" {
                return;
            }
        }
    }

    /// `head` starts with the keyword.
    fn inner_scope(&mut self, prefix: &str, head: &[String], is_public: bool) {
        let kind = head[0].as_str();
        let words = head.iter().skip_while(|word| SCOPES.contains(&word.as_str()));
        let words = words.take_while(|word| !["final", ":", "where"].contains(&word.as_str()));
        let name: String = words.filter(|word| is_word(word) || *word == "::").cloned().collect();
        let is_namespace = kind == "namespace";
        if name.ends_with("detail") || !(is_public || is_namespace) {
            self.group("{", "}");
            return;
        }
        if !is_namespace {
            self.add(format!("{prefix}{name}"), String::new());
        }
        match self.language {
            Language::Cpp => self.scope(&format!("{prefix}{name}::"), kind),
            Language::CSharp if is_namespace => self.scope(prefix, kind),
            Language::CSharp => self.scope(&format!("{prefix}{name}."), kind),
        }
    }

    fn member(&mut self, prefix: &str, head: &[String]) {
        // A constructor's initialisers are part of its body.
        let head = head.split(|word| word == ":").next().unwrap_or_default();
        // An earlier group is a tuple that the member returns.
        let parameters = head.iter().rposition(|word| word.starts_with('('));
        let before = &head[..parameters.unwrap_or(head.len())];
        let Some(at) = before.iter().rposition(|word| is_word(word)) else { return };
        // A qualified name defines what is declared elsewhere.
        if head[at] == "static_assert" || head[..at].last().is_some_and(|word| word == "::") {
            return;
        }
        self.add(format!("{prefix}{}", head[at]), head.join(" "));
    }

    fn add(&mut self, name: String, signature: String) {
        self.found.entry(name).or_default().insert(signature);
    }

    /// A declaration up to its body or value, with each bracketed group as one word, and what ends it.
    fn head(&mut self, separator: &'static str) -> (Vec<String>, &'static str) {
        let mut head: Vec<String> = Vec::new();
        while let Some(token) = self.tokens.next() {
            if let Some(end) = ["{", "}", "=", separator].into_iter().find(|end| *end == token) {
                return (head, end);
            }
            match token {
                ":" if matches!(&head[..], [word] if is_access(word)) => return (head, ":"),
                "[" if head.is_empty() => drop(self.group("[", "]")),
                "[" => head.push(self.group("[", "]")),
                "(" => head.push(self.group("(", ")")),
                "<" => head.push(self.group("<", ">")),
                "operator" => {
                    let rest = std::iter::from_fn(|| self.tokens.next_if(|it| *it != "("));
                    head.push(format!("operator {}", rest.collect::<String>()));
                }
                _ if UNSEEN.contains(&token) => {}
                _ => head.push(token.to_owned()),
            }
        }
        (head, "}")
    }

    /// The rest of a group whose `open` has been taken.
    fn group(&mut self, open: &str, close: &str) -> String {
        let (mut words, mut depth) = (vec![open], 1);
        while depth > 0
            && let Some(token) = self.tokens.next()
        {
            depth += i32::from(token == open) - i32::from(token == close);
            words.push(token);
        }
        words.join(" ")
    }

    /// The last value of an enum may end at the brace.
    fn skip_value(&mut self, separator: &str) {
        while let Some(token) = self.tokens.next_if(|it| *it != separator && *it != "}") {
            if token == "{" {
                self.group("{", "}");
            }
        }
    }
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

fn is_access(word: &str) -> bool {
    ["public", "protected", "private"].contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(source: &str, language: Language) -> String {
        let mut found = Declarations::new();
        read(source, language, &mut found);
        found.into_keys().collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn finds_what_a_cpp_program_can_name() {
        let source = r#"
            #include <utility>
            namespace talus {
            class Later;
            namespace detail { inline int hidden() { return '}'; } }
            using Id = TalusId; // int comment();
            static_assert(sizeof(Id) == 8, "a { brace");
            template <class T> class [[nodiscard]] Box : public Base<T> {
                int unlabelled;
              public:
                explicit Box(T it = {}) : it_(it) {}
                Box& operator=(Box&&) = delete;
                bool operator<(const Box& other) const { return it_ < other.it_; }
                template <class Visit> Result<T> each(Visit&& visit) const;
              private:
                T it_{};
            };
            inline void Later::defined() {}
            }"#;
        assert_eq!(
            names(source, Language::Cpp),
            "talus::Box, talus::Box::Box, talus::Box::each, talus::Box::operator <, talus::Id"
        );
    }

    #[test]
    fn finds_what_a_csharp_program_can_name() {
        let source = r#"
            using System;
            namespace Talus {
                public enum Mode : uint { Off = 0, On = 1 << 1 }
                internal class Hidden { public int Inside; }
                public interface ISource { int Ask(); }
                [Serializable] public sealed class Box<T> : Owner where T : class {
                    private int count;
                    private protected void Release() { }
                    public Id Id => new Id { Bits = 1 }.Checked();
                    public int Size { get; } = Measure();
                    public fixed double Ends[2];
                    public (int, int) Split<U>(U by) where U : struct { return (1, 2); }
                }
            }"#;
        assert_eq!(
            names(source, Language::CSharp),
            "Box, Box.Ends, Box.Id, Box.Size, Box.Split, ISource, ISource.Ask, Mode, Mode.Off, Mode.On"
        );
    }
}
