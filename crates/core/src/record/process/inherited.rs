//! Having a forked child write the names that it has inherited, as its threads come to use them.

use super::definitions::domain_definition;
use crate::record::changes;
use crate::record::names::Domain;
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::label::{Label, Name};

/// What a thread has asked for lately, since asking takes the process's lock.
#[derive(Default)]
pub struct Inherited([u64; 32]);

impl Inherited {
    #[inline(always)]
    pub fn names_of(&mut self, label: &Label<'_>, may_be_counter: bool) {
        if changes::generation() == 1 {
            return;
        }
        let (domain, key) = (label.domain, label.category);
        self.domain(Domain(domain));
        if key != 0 {
            self.ask(Definition { domain, key, ..Definition::new(Subject::Category, &[]) });
        }
        if may_be_counter && let Name::Registered { id: key, .. } = label.name {
            self.ask(Definition { id: key.into(), ..Definition::new(Subject::String, &[]) });
            for subject in [Subject::Counter, Subject::CounterUnit] {
                self.ask(Definition { domain, key, ..Definition::new(subject, &[]) });
            }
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
