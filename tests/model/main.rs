//! Holds every query against a naive model, made of plain sets of bits.

mod declared;
mod machine;
mod mutations;
mod naive;
#[path = "../support/mod.rs"]
mod support;

use naive::{Coverage, Model};
use proptest::prelude::*;
use regdef_compiler::runtime::Loaded;
use regdef_targets::arm::Arm;

fn arm() -> Model<Arm> {
    Model::of(&support::load(&support::targets::block("arm").to_string()), Coverage::Everything)
}

#[test]
fn arm_registers_agree_with_the_model() {
    arm().check_registers();
}

#[test]
fn arm_classes_agree_with_the_model() {
    arm().check_classes();
}

#[test]
#[ignore = "tens of millions of queries: run it with --release"]
fn every_common_super_class_of_arm_agrees_with_the_model() {
    arm().check_common_super_classes(Coverage::Everything);
}

proptest! {
    #![proptest_config(support::seeded(150))]

    #[test]
    fn random_files_agree_with_the_model(file in support::random::file()) {
        let block = file.block();
        println!("{block}");
        let compiled = support::load(&block);
        declared::check(&file);
        let model = Model::<Loaded>::of(&compiled, Coverage::Everything);
        model.check_registers();
        model.check_classes();
    }
}

proptest! {
    #![proptest_config(support::seeded(40))]

    #[test]
    fn random_machines_agree_with_the_model((file, machine) in support::machine::both()) {
        let block = file.block();
        println!("{block}");
        let compiled = support::load(&block);
        machine::check(&machine, &compiled);
        let model = Model::<Loaded>::of(&compiled, Coverage::Everything);
        model.check_registers();
        model.check_classes();
    }
}
