//! Disjoint sets.

pub struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The lowest member of an item's set.
    pub fn root(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            self.0[item as usize] = self.0[self.0[item as usize] as usize];
            item = self.0[item as usize];
        }
        item
    }

    /// Returns whether they were apart.
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }

    /// Each item's set, numbered from 0, and how many sets there are.
    pub fn numbered(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        for item in 0..self.0.len() {
            // A parent is lower than its child, so it has its number already.
            let parent = self.0[item] as usize;
            self.0[item] = if parent == item { count } else { self.0[parent] };
            count += u32::from(parent == item);
        }
        (self.0, count as usize)
    }

    /// The members of each set.
    pub fn lists(self) -> Vec<Vec<u32>> {
        let (numbers, count) = self.numbered();
        let mut lists = vec![Vec::new(); count];
        numbers.into_iter().zip(0..).for_each(|(set, item)| lists[set as usize].push(item));
        lists
    }
}
