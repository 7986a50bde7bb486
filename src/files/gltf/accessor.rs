//! Typed arrays out of a file's buffers.

use super::schema::{Accessor, SparsePart};
use super::{Document, item};
use crate::error::{Error, Result};

const MAX_ELEMENTS: u32 = 1 << 26;
/// An accessor with no view costs the file nothing, so it has a lower limit.
const MAX_IMPLIED_ELEMENTS: u32 = 1 << 22;

pub(super) const UNSIGNED_INT: u32 = 5125;
pub(super) const FLOAT: u32 = 5126;

#[derive(Clone, Copy)]
struct Component {
    bytes: usize,
    /// What stands for 1 when normalised.
    full: f64,
    decode: fn(&[u8]) -> f64,
}

impl Component {
    fn new(code: u32) -> Result<Self> {
        let (bytes, full, decode): (_, _, fn(&[u8]) -> f64) = match code {
            5120 => (1, 127.0, |b| (b[0] as i8).into()),
            5121 => (1, 255.0, |b| b[0].into()),
            5122 => (2, 32767.0, |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, 65535.0, |b| u16::from_le_bytes([b[0], b[1]]).into()),
            UNSIGNED_INT => (4, 1.0, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            FLOAT => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            _ => return Err(Error::bad_data(format!("{code} is not a component type"))),
        };
        Ok(Self { bytes, full, decode })
    }
}

/// glTF's name for an element of `width` components.
pub(super) fn element_kind(width: usize) -> &'static str {
    match width {
        1 => "SCALAR",
        2 => "VEC2",
        3 => "VEC3",
        4 => "VEC4",
        16 => "MAT4",
        _ => panic!("glTF has no element of {width} components"),
    }
}

impl Document {
    /// Integers are converted, and normalised if the file says so. Every value is finite.
    pub fn floats<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>> {
        let accessor = item(&self.json.accessors, index, "accessor")?;
        let read = || {
            let full = Component::new(accessor.component_type)?.full;
            let scale = |value: f64| {
                if accessor.normalized { (value / full).max(-1.0) as f32 } else { value as f32 }
            };
            let values: Vec<[f32; N]> = self.elements(accessor, scale)?;
            match values.as_flattened().iter().position(|value| !value.is_finite()) {
                Some(at) => Err(Error::bad_data(format!("element {} is not finite", at / N))),
                None => Ok(values),
            }
        };
        read().map_err(|error| error.at(format_args!("accessor {index}")))
    }

    pub fn integers<const N: usize>(&self, index: usize) -> Result<Vec<[u32; N]>> {
        let accessor = item(&self.json.accessors, index, "accessor")?;
        let values = match accessor.component_type {
            FLOAT => Err(Error::bad_data("it holds floats, but integers are needed")),
            _ => self.elements(accessor, |value| value as i64 as u32),
        };
        values.map_err(|error| error.at(format_args!("accessor {index}")))
    }

    fn elements<T: Copy + Default, const N: usize>(
        &self,
        accessor: &Accessor,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let Accessor { count, byte_offset, ref kind, .. } = *accessor;
        if kind != element_kind(N) {
            return Err(Error::bad_data(format!("it is {kind}, but must be {}", element_kind(N))));
        }
        let component = Component::new(accessor.component_type)?;
        let stored = accessor.buffer_view.map(|view| self.run(view, byte_offset, count, component));
        let stored = stored.transpose()?;
        let limit = if stored.is_some() { MAX_ELEMENTS } else { MAX_IMPLIED_ELEMENTS };
        if count > limit {
            return Err(Error::limit(format!("it has {count} elements, and the limit is {limit}")));
        }
        self.unpack(u64::from(count) * size_of::<[T; N]>() as u64)?;
        let mut values = match stored {
            Some(stored) => stored.map(|element: [f64; N]| element.map(&convert)).collect(),
            None => vec![[T::default(); N]; count as usize],
        };
        if let Some(sparse) = &accessor.sparse {
            self.unpack(u64::from(sparse.count) * size_of::<[T; N]>() as u64)?;
            let SparsePart { buffer_view, byte_offset, component_type } = sparse.indices;
            let places =
                self.run(buffer_view, byte_offset, sparse.count, Component::new(component_type)?)?;
            let SparsePart { buffer_view, byte_offset, .. } = sparse.values;
            let changes = self.run(buffer_view, byte_offset, sparse.count, component)?;
            for ([place], change) in places.zip(changes) {
                *values.get_mut(place as usize).ok_or_else(|| {
                    Error::bad_data(format!("sparse index {place} is past its {count} elements"))
                })? = change.map(&convert);
            }
        }
        Ok(values)
    }

    /// `count` elements of a view, checked to lie within it.
    fn run<const N: usize>(
        &self,
        view: usize,
        offset: u32,
        count: u32,
        component: Component,
    ) -> Result<impl Iterator<Item = [f64; N]>> {
        let bytes = self.view(view)?;
        let width = (N * component.bytes) as u64;
        let stride = match u64::from(self.json.buffer_views[view].byte_stride) {
            0 => width,
            stride if stride >= width => stride,
            stride => {
                let cause = format!("buffer view {view} has a stride of {stride}, under {width}");
                return Err(Error::bad_data(cause));
            }
        };
        let span = u64::from(count).checked_sub(1).map_or(0, |last| last * stride + width);
        if u64::from(offset) + span > bytes.len() as u64 {
            let cause = format!("its {count} elements run past the end of buffer view {view}");
            return Err(Error::bad_data(cause));
        }
        let elements = bytes[offset as usize..].chunks(stride as usize).take(count as usize);
        Ok(elements.map(move |element| {
            std::array::from_fn(|part| (component.decode)(&element[part * component.bytes..]))
        }))
    }
}
