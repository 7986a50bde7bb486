//! Keeps the memory of a list that borrows, from one step to the next. Asking the system for large
//! lists anew in each step costs more than filling them.

/// An empty list with the room of another, whose items are of the same size.
pub fn recycled<T, U>(mut list: Vec<T>) -> Vec<U> {
    list.clear();
    list.into_iter().map(|_| unreachable!()).collect()
}
