//! Reading and writing glTF, TOML and engine projects.
