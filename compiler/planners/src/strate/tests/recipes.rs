use super::*;

/// The fault of `tunnel-network` with one value replaced.
#[track_caller]
fn fault(pointer: &str, value: Value) -> String {
    let mut json = FILES["tunnel-network"].clone();
    *json.pointer_mut(pointer).unwrap() = value;
    let RecipeFault { pointer, message } = Recipe::new(json).unwrap_err();
    format!("{pointer}: {message}")
}

#[test]
fn a_cycle_names_its_parameters() {
    assert_eq!(
        fault("/params/radius", json!({"sum": [1, "$smallest"]})),
        "/params/smallest/product/0: these parameters form a cycle: radius → smallest → radius"
    );
}

#[test]
fn an_unknown_channel_lists_the_known_ones() {
    assert_eq!(
        fault("/materials/rock/noise", json!("bed")),
        "/materials/rock/noise: there is no noise channel `bed`, only beds, flutes"
    );
}

#[test]
fn an_empty_range_is_refused_wherever_it_stands() {
    assert_eq!(
        fault("/params/rooms/integer", json!([9, 3])),
        "/params/rooms: the range from 9 to 3 is empty"
    );
    assert_eq!(
        fault("/steps/0/caves/tunnel", json!([6, 4])),
        "/steps/0/caves/tunnel: the range from 6 to 4 is empty"
    );
}

#[test]
fn whole_numbers_may_have_a_point() {
    let mut json = FILES["tunnel-network"].clone();
    json["params"]["rooms"]["integer"] = json!([18.0, 30.0]);
    assert!(Recipe::new(json).is_ok());
    assert_eq!(
        fault("/params/rooms/integer/0", json!(1.5)),
        "/params/rooms: the ends must be whole numbers"
    );
}

#[test]
fn a_range_must_suit_its_use_at_both_ends() {
    assert_eq!(
        fault("/params/loops/uniform/1", json!(1.5)),
        "/steps/0/caves/loops: 1.5 is not from 0 to 1"
    );
}

#[test]
fn exactly_one_step_lays_out_the_route() {
    assert!(fault("/steps", json!([])).starts_with("/steps: no step lays out a route"));
    let caves = FILES["tunnel-network"]["steps"][0].clone();
    assert_eq!(fault("/steps/1", caves), "/steps/1: only one step may lay out the route");
}

#[test]
fn endless_choices_and_signed_colours_are_refused() {
    let choices = json!({"choice": vec![20; 257]});
    assert_eq!(fault("/params/rooms", choices), "/params/rooms: there are over 256 choices");
    assert!(fault("/materials/rock/colour", json!("#+12345")).contains("is not a colour"));
}
