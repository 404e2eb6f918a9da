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
        ["On to the map came Guns and Guards at A1."],
        [
            "Guards moved from A1 to the bridge by way of B2 and Guns from A1 to A2.",
            "Does the bridge hold? The dice gave 7.",
            "Guards left the map at the bridge.",
        ],
    ]
