//! Copies of a list that share the pages in which nothing has changed.

use std::sync::Arc;

/// A list as it once was.
pub type Pages<T> = Vec<Arc<[T]>>;

/// Follows one list: its last copy, and which pages have been written to since.
/// Until a copy is asked for, it is empty and costs a write one comparison.
#[derive(Clone)]
pub struct Pager<T, const PAGE: usize> {
    last: Pages<T>,
    touched: Vec<bool>,
}

impl<T, const PAGE: usize> Default for Pager<T, PAGE> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T, const PAGE: usize> Pager<T, PAGE> {
    pub const fn new() -> Self {
        Self { last: Vec::new(), touched: Vec::new() }
    }

    #[inline(always)]
    pub fn touch(&mut self, item: usize) {
        if let Some(touched) = self.touched.get_mut(item / PAGE) {
            *touched = true;
        }
    }

    pub fn touch_all(&mut self) {
        self.touched.fill(true);
    }

    fn untouched(&self, page: usize) -> Option<&Arc<[T]>> {
        self.last.get(page).filter(|_| !self.touched[page])
    }

    /// Takes `page` as the true copy of that part of the list. Pages come in order.
    fn adopt(&mut self, number: usize, page: Arc<[T]>) {
        if number < self.last.len() {
            (self.last[number], self.touched[number]) = (page, false);
        } else {
            self.last.push(page);
            self.touched.push(false);
        }
    }
}

impl<T: Clone, const PAGE: usize> Pager<T, PAGE> {
    pub fn save(&mut self, list: &[T]) -> Pages<T> {
        for (number, items) in list.chunks(PAGE).enumerate() {
            if self.untouched(number).is_none() {
                self.adopt(number, items.into());
            }
        }
        self.last.clone()
    }

    /// Makes the list what it was. `replacing` sees each place that may differ, with the item that
    /// is there and the one that will be.
    pub fn rewind(
        &mut self,
        list: &mut Vec<T>,
        saved: &Pages<T>,
        mut replacing: impl FnMut(usize, Option<&T>, Option<&T>),
    ) {
        for (number, page) in saved.iter().enumerate() {
            if self.untouched(number).is_some_and(|own| Arc::ptr_eq(own, page)) {
                continue;
            }
            for (at, item) in (number * PAGE..).zip(page.iter()) {
                replacing(at, list.get(at), Some(item));
                match list.get_mut(at) {
                    Some(own) => own.clone_from(item),
                    None => list.push(item.clone()),
                }
            }
            self.adopt(number, page.clone());
        }
        let length = saved.last().map_or(0, |page| (saved.len() - 1) * PAGE + page.len());
        (length..).zip(list.drain(length..)).for_each(|(at, own)| replacing(at, Some(&own), None));
        self.last.truncate(saved.len());
        self.touched.truncate(saved.len());
    }
}
