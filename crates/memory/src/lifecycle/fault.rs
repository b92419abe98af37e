//! The points between disk operations, where tests inject a kill, a full disk or another writer.

#[cfg(not(test))]
pub(super) fn point() -> std::io::Result<()> {
    Ok(())
}

#[cfg(test)]
pub(super) use injected::{inject, point};

#[cfg(test)]
mod injected {
    use std::cell::RefCell;
    use std::io;

    type Fault = Box<dyn FnMut() -> io::Result<()>>;

    thread_local!(static FAULT: RefCell<Option<Fault>> = const { RefCell::new(None) });

    pub(crate) fn inject(fault: Option<Fault>) {
        FAULT.set(fault);
    }

    pub(crate) fn point() -> io::Result<()> {
        FAULT.with_borrow_mut(|fault| fault.as_mut().map_or(Ok(()), |fault| fault()))
    }
}
