//! Lists of numbers in one block, at a byte each if they fit. Those of a usual hull do.

use crate::prefetch::prefetch_all;

/// Each item is `N` numbers.
#[derive(Clone)]
pub struct Lists<const N: usize> {
    /// Where each list starts among the items, and where the last ends. Then the items.
    numbers: Numbers,
    count: usize,
}

#[derive(Clone)]
enum Numbers {
    Small(Box<[u8]>),
    Large(Box<[u32]>),
}

impl<const N: usize> Lists<N> {
    /// There is one more start than there are lists.
    pub fn new(starts: &[u32], items: &[[u32; N]]) -> Self {
        let all = || starts.iter().chain(items.as_flattened()).copied();
        let numbers = match all().all(|number| u8::try_from(number).is_ok()) {
            true => Numbers::Small(all().map(|number| number as u8).collect()),
            false => Numbers::Large(all().collect()),
        };
        Self { numbers, count: starts.len() - 1 }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    fn number(&self, at: usize) -> u32 {
        match &self.numbers {
            Numbers::Small(numbers) => numbers[at].into(),
            Numbers::Large(numbers) => numbers[at],
        }
    }

    #[inline(always)]
    pub fn get(&self, list: usize) -> impl Iterator<Item = [u32; N]> + Clone {
        (self.number(list)..self.number(list + 1)).map(
            #[inline(always)]
            move |item| {
                let mut numbers = [0; N];
                for (number, at) in numbers.iter_mut().zip(self.count + 1 + N * item as usize..) {
                    *number = self.number(at);
                }
                numbers
            },
        )
    }

    #[inline]
    pub fn prefetch(&self) {
        if let Numbers::Small(numbers) = &self.numbers {
            prefetch_all(numbers);
        }
    }
}
