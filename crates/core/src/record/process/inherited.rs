//! Having a forked child write the names that it has inherited, as its threads come to use them.

use super::definitions::domain_definition;
use crate::record::changes;
use crate::record::names::Domain;
use nvtxide_format::definition::{Definition, Subject};

/// What a thread has asked for lately, since asking takes the process's lock.
#[derive(Default)]
pub struct Inherited([u64; 32]);

impl Inherited {
    #[inline(always)]
    pub fn names_of(&mut self, domain: Domain, category: u32, may_be_counter: bool) {
        if changes::generation() != 1 {
            self.ask_for_all(domain, category, may_be_counter);
        }
    }

    #[inline(never)]
    fn ask_for_all(&mut self, domain: Domain, category: u32, may_be_counter: bool) {
        self.domain(domain);
        let (domain, key) = (domain.0, category);
        if key != 0 {
            self.ask(Definition { domain, key, ..Definition::new(Subject::Category, &[]) });
        }
        if key != 0 && may_be_counter {
            self.ask(Definition { domain, key, ..Definition::new(Subject::DescribedCounter, &[]) });
        }
    }

    #[inline(never)]
    pub fn domain(&mut self, domain: Domain) {
        if changes::generation() != 1 && domain != Domain::DEFAULT {
            self.ask(domain_definition(domain.0, &[]));
        }
    }

    #[inline(never)]
    fn ask(&mut self, named: Definition<'_>) {
        let hash = nvtxide_format::hash(&named.head(), 0);
        let place = &mut self.0[hash as usize % self.0.len()];
        if std::mem::replace(place, hash) != hash {
            super::with(|process| {
                process.definitions.inherit(named);
                Some(())
            });
        }
    }
}
