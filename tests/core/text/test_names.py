from coldopen.text.names import hints


def test_hints_are_the_vocabulary_the_title_and_the_notes_names():
    notes = (
        "Meet the keeper Ana Okafor's lab, and why eBay matters. Subscribe at https://Example.com/Show\n"
        "Thanks to Tidewater, to Mira, and again to Mira! The Five Best Ways To Cross"
    )
    assert hints("Skerry Point,\n  RNLI, ,RNLI", "Tidewater at war", notes) == [
        "Skerry Point",
        "RNLI",
        "Tidewater at war",
        "Mira",
        "Ana Okafor",
        "eBay",
    ]
    assert hints(None, "", None) == []
