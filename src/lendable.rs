//! A value that can be shared with another thread for a while, and is otherwise plainly owned.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// Exactly one of the two is set.
pub struct Lendable<T> {
    owned: Option<T>,
    lent: Option<Arc<T>>,
}

impl<T> From<T> for Lendable<T> {
    fn from(value: T) -> Self {
        Self { owned: Some(value), lent: None }
    }
}

impl<T> Lendable<T> {
    /// From now until `reclaim`, it can only be read.
    pub fn lend(&mut self) -> Arc<T> {
        self.lent.insert(Arc::new(self.owned.take().expect("it is lent once"))).clone()
    }

    pub fn reclaim(&mut self) {
        self.owned = Some(self.lent.take().and_then(Arc::into_inner).expect("the loan is over"));
    }
}

impl<T> Deref for Lendable<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match &self.owned {
            Some(value) => value,
            None => self.lent.as_ref().expect("what is not owned is lent"),
        }
    }
}

impl<T> DerefMut for Lendable<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.owned.as_mut().expect("nothing changes it while it is lent")
    }
}
