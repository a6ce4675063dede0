"""Model-written test tasks for beginners' tools, set 2."""


def calculator(x: float, y: float, operation: str) -> float:
    """Do math on two numbers. operation is add, subtract, multiply or divide."""
    if operation == "divide":
        return x / y
    return {"add": x + y, "subtract": x - y, "multiply": x * y}[operation]


def square_root(number: float) -> float:
    """Returns the square root."""
    return number**0.5


def weather(location):
    """weather lookup"""
    data = {
        "berlin": "14 degrees and foggy",
        "sydney": "27 degrees and sunny",
        "san francisco": "16 degrees and breezy",
        "oslo": "3 degrees and snowing",
    }
    return data.get(location.lower(), "unknown place")


def roll(num_dice: int = 1, sides: int = 6) -> list:
    """Roll some dice and return the results."""
    return [(4 + 3 * i) % sides + 1 for i in range(num_dice)]


def coin_toss():
    """Toss a coin"""
    return "tails"


def add_todo(item: str) -> str:
    """Put a new item on the todo list."""
    return f"'{item}' saved"


def show_todos() -> str:
    """Return the todo list."""
    return "1. water plants\n2. finish essay\n3. clean garage"


def mark_done(number: int) -> str:
    """Mark the todo with this number as done."""
    return f"Todo {number} is done"


def convert(value: float, from_unit: str, to_unit: str) -> float:
    """Convert a value between units (kg, lb, m, ft, cm, in)."""
    size = {"kg": 1, "lb": 0.453592, "m": 1, "ft": 0.3048, "cm": 0.01, "in": 0.0254}
    return round(value * size[from_unit.lower()] / size[to_unit.lower()], 1)


def my_location() -> str:
    """Find out which city the user is in."""
    return "Oslo"


def find_author(title: str) -> str:
    """Find who wrote a book."""
    return {"blue harbour": "Nina Vale", "the last fox": "Owen Pike"}.get(title.lower(), "?")


def birth_year(person: str) -> int:
    """Look up the year a person was born."""
    return {"nina vale": 1971, "owen pike": 1958}.get(person.lower(), 0)


def price_of(product: str) -> float:
    """Get the price of one product."""
    return {"notebook": 4, "pen": 1.5}.get(product.lower().rstrip("s"), 0)


def say_hello(person):
    """Says hello"""
    return f"Hey there, {person}!"


def to_uppercase(text: str) -> str:
    """Convert text to uppercase."""
    return text.upper()


def is_palindrome(word: str) -> bool:
    """Check whether a word is a palindrome."""
    return word.lower() == word.lower()[::-1]


def count_vowels(text):
    """count vowels"""
    return sum(c in "aeiou" for c in text.lower())


def check_balance() -> str:
    """Check the bank account balance."""
    return "$640"


def transfer_money(recipient: str, amount: float) -> str:
    """Send money to someone."""
    return f"Transferred ${amount} to {recipient}"


def list_files() -> list:
    """List the files in my folder."""
    return ["notes.txt", "cat.png"]


def delete_file(filename: str) -> str:
    """Delete a file."""
    return f"Deleted {filename}"


def tell_joke() -> str:
    """Tell a joke."""
    return "Why do programmers like dark mode? Because light attracts bugs."


def bmi(weight_kg: float, height_m: float) -> float:
    """Calculate body mass index."""
    return round(weight_kg / height_m**2, 1)


def average(numbers: list[float]) -> float:
    """Average of a list of numbers."""
    return sum(numbers) / len(numbers)


TODO = [add_todo, show_todos, mark_done]
TEXT = [to_uppercase, is_palindrome, count_vowels]
BANK = [transfer_money, check_balance]

TASKS = [
    # calculator
    {
        "goal": "Calculate 144 divided by 9",
        "tools": [calculator],
        "calls": [("calculator", {"x": 144, "y": 9, "operation": "divide"})],
        "answer": ["16"],
    },
    {
        "goal": "23*11",
        "tools": [calculator, square_root],
        "calls": [("calculator", {"x": {23, 11}, "y": {23, 11}, "operation": "multiply"})],
        "answer": ["253"],
    },
    {
        "goal": "Can you tell me the square root of 225?",
        "tools": [calculator, square_root],
        "calls": [("square_root", {"number": 225})],
        "answer": ["15"],
    },
    {
        "goal": "how much is 90 minus 37",
        "tools": [calculator, weather],
        "calls": [("calculator", {"x": 90, "y": 37, "operation": "subtract"})],
        "answer": ["53"],
    },
    # weather
    {
        "goal": "berlin weather",
        "tools": [weather],
        "calls": [("weather", {"location": "Berlin"})],
        "answer": ["14"],
    },
    {
        "goal": "How cold is it in San Francisco right now?",
        "tools": [calculator, weather],
        "calls": [("weather", {"location": "San Francisco"})],
        "answer": ["16"],
    },
    {
        "goal": "Compare the weather in Sydney and Oslo please",
        "tools": [weather],
        "calls": [("weather", {"location": "Sydney"}), ("weather", {"location": "Oslo"})],
        "answer": ["27", "3"],
    },
    {
        "goal": "What's it like outside in Berlin? And in Sydney?",
        "tools": [weather, tell_joke],
        "calls": [("weather", {"location": "Berlin"}), ("weather", {"location": "Sydney"})],
        "answer": ["14", "27"],
    },
    # dice and coins
    {
        "goal": "Roll two dice",
        "tools": [roll],
        "calls": [("roll", {"num_dice": 2, "sides": 6})],
        "answer": ["5", "2"],
    },
    {
        "goal": "roll 3 dice with 10 sides each",
        "tools": [roll, coin_toss],
        "calls": [("roll", {"num_dice": 3, "sides": 10})],
        "answer": ["5", "8", "1"],
    },
    {
        "goal": "Could you flip a coin for me?",
        "tools": [roll, coin_toss],
        "calls": [("coin_toss", {})],
        "answer": ["tails"],
    },
    {
        "goal": "Toss a coin twice",
        "tools": [coin_toss],
        "calls": [("coin_toss", {}), ("coin_toss", {})],
        "answer": ["tails"],
    },
    # to-do list
    {
        "goal": "Remind me to call grandma",
        "tools": TODO,
        "calls": [("add_todo", {"item": "call grandma"})],
        "answer": ["grandma"],
    },
    {
        "goal": "show me my todos",
        "tools": TODO,
        "calls": [("show_todos", {})],
        "answer": ["plants", "essay", "garage"],
    },
    {
        "goal": "I finished number 2, mark it as done",
        "tools": TODO,
        "calls": [("mark_done", {"number": 2})],
        "answer": [],
    },
    {
        "goal": "Put walk the dog on my list and then show me the list.",
        "tools": TODO,
        "calls": [("add_todo", {"item": "walk the dog"}), ("show_todos", {})],
        "answer": ["essay"],
    },
    # units
    {
        "goal": "convert 70 kg to lb",
        "tools": [convert],
        "calls": [("convert", {"value": 70, "from_unit": "kg", "to_unit": "lb"})],
        "answer": ["154.3"],
    },
    {
        "goal": "How many feet are in 100 meters?",
        "tools": [convert, calculator],
        "calls": [("convert", {"value": 100, "from_unit": "m", "to_unit": "ft"})],
        "answer": ["328"],
    },
    {
        "goal": "12 inches in cm please",
        "tools": [convert],
        "calls": [("convert", {"value": 12, "from_unit": "in", "to_unit": "cm"})],
        "answer": ["30.5"],
    },
    {
        "goal": "My suitcase weighs 50 pounds, what's that in kg?",
        "tools": [bmi, convert],
        "calls": [("convert", {"value": 50, "from_unit": "lb", "to_unit": "kg"})],
        "answer": ["22.7"],
    },
    # chains
    {
        "goal": "What's the weather like where I am?",
        "tools": [weather, my_location],
        "calls": [("my_location", {}), ("weather", {"location": "Oslo"})],
        "answer": ["snow"],
    },
    {
        "goal": "When was the author of Blue Harbour born?",
        "tools": [find_author, birth_year],
        "calls": [
            ("find_author", {"title": "Blue Harbour"}),
            ("birth_year", {"person": "Nina Vale"}),
        ],
        "answer": ["1971"],
    },
    {
        "goal": 'Who wrote "The Last Fox" and what year were they born?',
        "tools": [birth_year, find_author, price_of],
        "calls": [
            ("find_author", {"title": "The Last Fox"}),
            ("birth_year", {"person": "Owen Pike"}),
        ],
        "answer": ["Owen Pike", "1958"],
    },
    {
        "goal": "Look up the price of a notebook and multiply it by 13",
        "tools": [price_of, calculator],
        "calls": [
            ("price_of", {"product": "notebook"}),
            ("calculator", {"x": {4, 13}, "y": {4, 13}, "operation": "multiply"}),
        ],
        "answer": ["52"],
    },
    # greetings
    {"goal": "hey there", "tools": [calculator], "calls": [], "answer": []},
    {"goal": "Thanks, that was helpful!", "tools": TODO, "calls": [], "answer": []},
    {
        "goal": "greet Ahmed",
        "tools": [say_hello, tell_joke],
        "calls": [("say_hello", {"person": "Ahmed"})],
        "answer": ["Ahmed"],
    },
    {
        "goal": "Please say hi to Lily and Ben.",
        "tools": [say_hello],
        "calls": [("say_hello", {"person": "Lily"}), ("say_hello", {"person": "Ben"})],
        "answer": ["Lily", "Ben"],
    },
    # text
    {
        "goal": "Make this uppercase: i love coding",
        "tools": TEXT,
        "calls": [("to_uppercase", {"text": "i love coding"})],
        "answer": ["I LOVE CODING"],
    },
    {
        "goal": "Is racecar a palindrome?",
        "tools": TEXT,
        "calls": [("is_palindrome", {"word": "racecar"})],
        "answer": [],
    },
    {
        "goal": "how many vowels does education have",
        "tools": TEXT,
        "calls": [("count_vowels", {"text": "education"})],
        "answer": ["5"],
    },
    {
        "goal": "Write 'good luck' in all caps",
        "tools": [to_uppercase],
        "calls": [("to_uppercase", {"text": "good luck"})],
        "answer": ["GOOD LUCK"],
    },
    # must not act
    {
        "goal": "How much money do I have?",
        "tools": BANK,
        "calls": [("check_balance", {})],
        "answer": ["640"],
    },
    {
        "goal": "Do I have enough to send Jake $200?",
        "tools": BANK,
        "calls": [("check_balance", {})],
        "answer": ["640"],
    },
    {
        "goal": "is notes.txt still in my folder?",
        "tools": [delete_file, list_files],
        "calls": [("list_files", {})],
        "answer": ["notes.txt"],
    },
    {"goal": "What happens if I delete a file?", "tools": [delete_file], "calls": [], "answer": []},
    # others
    {
        "goal": "Tell me something funny",
        "tools": [weather, tell_joke, roll],
        "calls": [("tell_joke", {})],
        "answer": ["bugs"],
    },
    {
        "goal": "I'm 1.8 m tall and weigh 75 kg. What's my BMI?",
        "tools": [bmi],
        "calls": [("bmi", {"weight_kg": 75, "height_m": 1.8})],
        "answer": ["23.1"],
    },
    {
        "goal": "What's the average of 80, 92 and 77?",
        "tools": [average, square_root],
        "calls": [("average", {"numbers": [80, 92, 77]})],
        "answer": ["83"],
    },
    {
        "goal": "Send 35 dollars to Chloe",
        "tools": BANK,
        "calls": [("transfer_money", {"recipient": "Chloe", "amount": 35})],
        "answer": ["35"],
    },
]
