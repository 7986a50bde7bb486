//! Copies of a list that share the pages in which nothing has changed.

use std::ops::{Deref, Index, IndexMut};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Pages are shared in books of so many, so that a copy costs little for those that are the same.
const BOOK: usize = 64;

type Book<T> = Arc<Vec<Arc<[T]>>>;
/// A list as it once was.
pub type Pages<T> = Vec<Book<T>>;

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

    /// Whether none of a book's pages has been written to, or is new.
    fn is_untouched(&self, book: usize, pages: usize) -> bool {
        self.touched.get(book * BOOK..book * BOOK + pages).is_some_and(|own| !own.contains(&true))
    }

    fn untouched(&self, page: usize) -> Option<&Arc<[T]>> {
        self.last.get(page / BOOK)?.get(page % BOOK).filter(|_| !self.touched[page])
    }
}

impl<T: Clone, const PAGE: usize> Pager<T, PAGE> {
    /// `copy` gets each item of the pages that have changed, with its place.
    pub fn save(&mut self, list: &[T], copy: impl Fn(usize, &T) -> T) -> Pages<T> {
        let book = |(number, items): (usize, &[T])| {
            if self.is_untouched(number, items.len().div_ceil(PAGE)) {
                return self.last[number].clone();
            }
            let page = |(items, at): (&[T], usize)| {
                let copies =
                    items.iter().enumerate().map(|(place, it)| copy(at * PAGE + place, it));
                self.untouched(at).cloned().unwrap_or_else(|| copies.collect())
            };
            Arc::new(items.chunks(PAGE).zip(number * BOOK..).map(page).collect())
        };
        self.last = list.chunks(PAGE * BOOK).enumerate().map(book).collect();
        self.touched = vec![false; list.len().div_ceil(PAGE)];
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
        for (number, book) in saved.iter().enumerate() {
            let is_same = self.last.get(number).is_some_and(|own| Arc::ptr_eq(own, book));
            if is_same && self.is_untouched(number, book.len()) {
                continue;
            }
            for (page, number) in book.iter().zip(number * BOOK..) {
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
            }
        }
        let in_last = saved.last().map_or(0, |book| book.iter().map(|page| page.len()).sum());
        let length = saved.len().saturating_sub(1) * BOOK * PAGE + in_last;
        (length..).zip(list.drain(length..)).for_each(|(at, own)| replacing(at, Some(&own), None));
        (self.last, self.touched) = (saved.clone(), vec![false; length.div_ceil(PAGE)]);
    }
}

/// A list that only grows, with its pager.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(bound(serialize = "T: Serialize", deserialize = "T: Deserialize<'de>"))]
pub struct PagedList<T, const PAGE: usize> {
    items: Vec<T>,
    #[serde(skip)]
    pager: Pager<T, PAGE>,
}

impl<T: Clone + Default, const PAGE: usize> PagedList<T, PAGE> {
    #[inline]
    pub fn grow_to(&mut self, length: usize) {
        if length > self.items.len() {
            self.pager.touch(self.items.len());
            self.items.resize(length, T::default());
        }
    }

    #[inline]
    pub fn touch(&mut self, item: usize) {
        self.pager.touch(item);
    }

    /// For changes that the caller saves apart from the pages.
    #[inline]
    pub fn untracked(&mut self) -> &mut [T] {
        &mut self.items
    }

    pub fn all_mut(&mut self) -> &mut [T] {
        self.pager.touch_all();
        &mut self.items
    }

    pub fn save(&mut self) -> Pages<T> {
        self.save_with(|_, item| item.clone())
    }

    pub fn save_with(&mut self, copy: impl Fn(usize, &T) -> T) -> Pages<T> {
        self.pager.save(&self.items, copy)
    }

    pub fn rewind(&mut self, saved: &Pages<T>) {
        self.pager.rewind(&mut self.items, saved, |_, _, _| ());
    }
}

impl<T, const PAGE: usize> Deref for PagedList<T, PAGE> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T, const PAGE: usize> Index<usize> for PagedList<T, PAGE> {
    type Output = T;

    #[inline]
    fn index(&self, at: usize) -> &T {
        &self.items[at]
    }
}

impl<T, const PAGE: usize> IndexMut<usize> for PagedList<T, PAGE> {
    #[inline]
    fn index_mut(&mut self, at: usize) -> &mut T {
        self.pager.touch(at);
        &mut self.items[at]
    }
}
