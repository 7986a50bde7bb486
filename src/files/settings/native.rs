//! Collision settings as TOML.

use toml::Spanned;

use super::record::{Fault, SettingsRecord, Word};
use super::{Draft, File};
use crate::collision::Settings;
use crate::error::Result;
use crate::files::{Place, toml_file};

impl Word for Spanned<String> {
    fn text(&self) -> &str {
        self.get_ref()
    }

    fn offset(&self) -> usize {
        self.span().start
    }
}

pub(super) fn import(draft: &mut Draft, File { source, text, .. }: &File) -> Result {
    let record: SettingsRecord<Spanned<String>> = toml_file::parse(*source, text)?;
    let earlier = draft.warnings.len();
    (record.apply(draft))
        .map_err(|Fault(offset, error)| Place::at_byte(*source, text, offset).blame(error))?;
    draft.warnings[earlier..].iter_mut().for_each(|warning| *warning = source.label(&warning));
    Ok(())
}

pub fn to_toml(settings: &Settings) -> String {
    let record =
        SettingsRecord { version: Some(toml_file::VERSION), ..SettingsRecord::of(settings) };
    toml::to_string(&record).expect("strings and numbers can always be written")
}
