//! Builders of Arrow arrays that are quick on repeated values.

use super::ROWS_IN_BATCH;
use crate::dictionary::Dictionary;
use arrow_array::builder::PrimitiveBuilder;
use arrow_array::types::{ArrowPrimitiveType, Int32Type};
use arrow_array::{ArrayRef, DictionaryArray, PrimitiveArray, StringArray};
use std::sync::Arc;

/// For a column whose value seldom changes from one row to the next.
pub struct Runs<T: ArrowPrimitiveType> {
    finished: PrimitiveBuilder<T>,
    value: Option<T::Native>,
    repeats: usize,
}

impl<T: ArrowPrimitiveType> Default for Runs<T> {
    fn default() -> Self {
        Self { finished: PrimitiveBuilder::with_capacity(ROWS_IN_BATCH), value: None, repeats: 0 }
    }
}

impl<T: ArrowPrimitiveType> Runs<T> {
    #[inline(always)]
    pub fn append_option(&mut self, value: Option<T::Native>) {
        if value != self.value {
            self.end_run();
            self.value = value;
        }
        self.repeats += 1;
    }

    #[inline(always)]
    pub fn append_value(&mut self, value: T::Native) {
        self.append_option(Some(value));
    }

    fn end_run(&mut self) {
        match (self.value, std::mem::take(&mut self.repeats)) {
            (_, 0) => {}
            (value, 1) => self.finished.append_option(value),
            (Some(value), repeats) => self.finished.append_value_n(value, repeats),
            (None, repeats) => self.finished.append_nulls(repeats),
        }
    }

    pub fn finish(&mut self) -> PrimitiveArray<T> {
        self.end_run();
        std::mem::take(self).finished.finish()
    }
}

#[derive(Default)]
pub struct TextBuilder {
    numbers: Runs<Int32Type>,
    pub texts: Dictionary,
}

impl TextBuilder {
    #[inline(always)]
    pub fn append_option(&mut self, text: Option<&str>) {
        let number = text.map(|text| {
            let repeated =
                self.numbers.value.filter(|&latest| self.texts.holds(latest as u32, text));
            repeated.unwrap_or_else(|| self.texts.number(text) as i32)
        });
        self.numbers.append_option(number);
    }

    pub fn finish(&mut self) -> ArrayRef {
        let texts = StringArray::from_iter_values((0..self.texts.len()).map(|n| self.texts.get(n)));
        self.texts.clear();
        Arc::new(DictionaryArray::new(self.numbers.finish(), Arc::new(texts)))
    }
}
