//! Threads for the command line, and none for a build script, where rayon would take longer to compile
//! than it could save.

#[cfg(feature = "cli")]
pub use rayon::{join, prelude};
#[cfg(not(feature = "cli"))]
pub use serial::{join, prelude};

/// Keeps the order. Starts no thread for up to `most_without_threads` items.
pub fn map<T: Send, U: Send>(
    items: Vec<T>,
    most_without_threads: usize,
    each: impl Fn(T) -> U + Sync + Send,
) -> Vec<U> {
    use prelude::*;
    if items.len() > most_without_threads {
        items.into_par_iter().with_max_len(2).map(each).collect()
    } else {
        items.into_iter().map(each).collect()
    }
}

/// The part of rayon's interface that the library uses, on the calling thread.
#[cfg(not(feature = "cli"))]
mod serial {
    pub fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
        (first(), second())
    }

    pub mod prelude {
        pub trait Serial: IntoIterator + Sized {
            fn into_par_iter(self) -> Self::IntoIter {
                self.into_iter()
            }

            fn with_max_len(self, _: usize) -> Self {
                self
            }
        }

        impl<T: IntoIterator> Serial for T {}

        pub trait SerialSlice<T> {
            fn par_iter(&self) -> std::slice::Iter<'_, T>;
        }

        impl<T> SerialSlice<T> for [T] {
            fn par_iter(&self) -> std::slice::Iter<'_, T> {
                self.iter()
            }
        }
    }
}
