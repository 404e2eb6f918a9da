from decklog.story.story import in_words


def test_a_turn_is_told_in_a_few_sentences_with_its_rolls_between(store):
    places = [{"name": "the bridge", "at": "C3"}]
    game = store.new("journal", "j", dice="table", settings={"places": places})
    game.order("place", counter="Guns", at="A1")
    game.order("place", counter="Guards", at="A1")
    game.order("turn", title="Dawn")
    for counter, to in (("Guards", "B2"), ("Guards", "C3"), ("Guns", "A2")):
        game.order("move", counter=counter, to=to)
    game.roll("2d6", "Does the bridge hold?")
    game.answer(3, 4)
    game.order("remove", counter="Guards")
    told = [[in_words(p) for p in chapter.passages] for chapter in game.story().chapters]
    assert told == [
        ["Guns and Guards entered play at A1."],
        [
            "Guards moved from A1 to the bridge by way of B2 and Guns from A1 to A2.",
            "Does the bridge hold? The dice gave 7.",
            "Guards left the map at the bridge.",
        ],
    ]


def test_an_ambush_is_in_the_other_sides_story_only_once_it_is_revealed(store):
    store.new("journal", "j", settings={"sides": "red,blue"})
    red, blue = store.open("j", "red"), store.open("j", "blue")
    blue.order("place", counter="Jaegers", at="F4", hidden=True)
    blue.order("reveal", counter="Jaegers")
    assert [in_words(side.story().chapters[0].passages[-1]) for side in (red, blue)] == [
        "Jaegers came to light at F4.",
        "Jaegers entered play hidden at F4. Jaegers came to light at F4.",
    ]
