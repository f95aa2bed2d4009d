//! Runs work on other threads, and counts it.
//!
//! A solve lands at the first step by which it has been allowed as much work as it took. So a step
//! need only wait until the solve has either ended or announced more than that.

use std::{
    sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError, Weak},
    thread,
};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Its own, since a host may call the world from inside the global one.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    ThreadPoolBuilder::new().thread_name(|index| format!("riprap {index}")).start_handler(|_| give_way()).build().ok()
});

/// Keeps a worker that wakes from pushing the host's own thread off its core.
fn give_way() {
    _ = thread_priority::set_current_thread_priority(thread_priority::ThreadPriority::Min);
}

/// Runs short work that nobody waits for.
pub fn in_background(work: impl FnOnce() + Send + 'static) {
    match &*POOL {
        Some(pool) => pool.spawn(work),
        None => work(),
    }
}

#[derive(Default)]
struct Progress {
    /// The work announced so far, and whether that is all.
    state: Mutex<(u64, bool)>,
    changed: Condvar,
}

/// Takes the announcements of work that is about to be done.
#[derive(Default)]
pub struct Meter {
    pub spent: u64,
    watcher: Option<Weak<Progress>>,
}

/// A result that another thread is working on. Dropping every copy stops that.
pub struct Task<T> {
    progress: Arc<Progress>,
    result: Arc<Mutex<Option<T>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Meter {
    /// Gives nothing once nobody waits for the result.
    pub fn spend(&mut self, work: u64) -> Option<()> {
        self.spent += work;
        self.announce(false)
    }

    fn announce(&self, is_all: bool) -> Option<()> {
        let Some(watcher) = &self.watcher else { return Some(()) };
        let progress = watcher.upgrade()?;
        *lock(&progress.state) = (self.spent, is_all);
        progress.changed.notify_all();
        Some(())
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.announce(true);
    }
}

impl<T> Clone for Task<T> {
    fn clone(&self) -> Self {
        Self { progress: Arc::clone(&self.progress), result: Arc::clone(&self.result) }
    }
}

impl<T: Send + 'static> Task<T> {
    /// Work that `is_long` gets a thread to itself, so that no short solve queues behind it.
    pub fn start(is_long: bool, work: impl FnOnce(&mut Meter) -> T + Send + 'static) -> Self {
        let task = Self { progress: Arc::default(), result: Arc::default() };
        let mut meter = Meter { spent: 0, watcher: Some(Arc::downgrade(&task.progress)) };
        let result = Arc::clone(&task.result);
        let run = move || {
            let value = work(&mut meter);
            *lock(&result) = Some(value);
        };
        if is_long {
            // Starting a thread takes longer than handing that over.
            in_background(|| drop(thread::spawn(run)));
        } else {
            in_background(run);
        }
        task
    }

    /// Whether it takes no more work than `allowed`, if that is known yet. With `wait`, it always is.
    pub fn fits(&self, allowed: u64, wait: bool) -> Option<bool> {
        let is_unknown = |&mut (spent, is_all): &mut (u64, bool)| spent <= allowed && !is_all;
        let waited = self.progress.changed.wait_while(lock(&self.progress.state), |state| wait && is_unknown(state));
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        (!is_unknown(&mut state)).then_some(state.0 <= allowed)
    }

    pub fn take(&self) -> Option<T> {
        lock(&self.result).take()
    }
}

/// Runs work that uses rayon's parallel iterators.
pub fn share_out<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}
