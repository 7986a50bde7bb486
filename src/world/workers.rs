//! A world's own threads, which end with it.

use std::io;
use std::sync::Arc;
use std::thread::{Builder, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result, STATUS_SYSTEM};
use crate::platform::on_scratch_thread;

const STACK_BYTES: usize = 8 << 20;

pub struct Workers {
    // Fields drop in order: the pool tells its threads to stop, and then they are joined.
    pool: Arc<ThreadPool>,
    _threads: Joined,
}

struct Joined(Vec<JoinHandle<()>>);

impl Workers {
    pub fn start(count: usize) -> Result<Self> {
        on_scratch_thread(|| Self::spawn(count))
            .flatten()
            .map_err(|cause| Error::new(STATUS_SYSTEM, format!("cannot start threads: {cause}")))
    }

    fn spawn(count: usize) -> io::Result<Self> {
        let mut threads = Joined(Vec::new());
        let pool = ThreadPoolBuilder::new()
            .num_threads(count)
            .spawn_handler(|worker| {
                let builder = Builder::new().name(format!("talus-{}", worker.index()));
                threads.0.push(builder.stack_size(STACK_BYTES).spawn(|| worker.run())?);
                Ok(())
            })
            .build()
            .map_err(io::Error::other)?;
        Ok(Self { pool: Arc::new(pool), _threads: threads })
    }

    pub fn pool(&self) -> Arc<ThreadPool> {
        self.pool.clone()
    }
}

impl Drop for Joined {
    fn drop(&mut self) {
        for thread in self.0.drain(..) {
            // A panic there has already been reported by the call that ran it.
            let _ = thread.join();
        }
    }
}
