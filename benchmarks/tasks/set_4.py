"""Model-written test tasks for beginners' tools, set 4."""


def plus(first: int, second: int) -> int:
    """Return the sum."""
    return first + second


def times(first: int, second: int) -> int:
    """Return the product."""
    return first * second


def div(numerator, denominator):
    """Division"""
    return numerator / denominator


def factorial(n: int) -> int:
    """Compute n factorial."""
    return 1 if n < 2 else n * factorial(n - 1)


def check_weather(place: str, units: str = "celsius") -> dict:
    """Check the weather somewhere, in celsius or fahrenheit."""
    data = {
        "rome": (25, "sunny"),
        "chicago": (5, "windy"),
        "mumbai": (30, "humid"),
        "buenos aires": (20, "overcast"),
    }
    temp, sky = data.get(place.lower(), (15, "mild"))
    return {"temp": temp * 9 // 5 + 32 if units.lower() == "fahrenheit" else temp, "sky": sky}


def dice():
    """Rolls a dice."""
    return 3


def coin() -> str:
    """Heads or tails."""
    return "Tails"


def random_number(low: int, high: int) -> int:
    """Pick a random number between low and high."""
    return low + (high - low) * 3 // 4


def todo_add(text):
    """add a todo"""
    return f"OK, added {text}"


def todo_list():
    """list todos"""
    return ["vacuum", "email landlord"]


def todo_clear():
    """delete all todos"""
    return "List cleared"


def convert_temp(degrees: float, to_scale: str) -> float:
    """Convert a temperature. to_scale is 'C' or 'F'."""
    return round(degrees * 1.8 + 32 if to_scale.upper() == "F" else (degrees - 32) / 1.8, 1)


def hours_to_minutes(hours: float) -> float:
    """Turn hours into minutes."""
    return hours * 60


def oz_to_grams(oz: float) -> int:
    """Ounces to grams."""
    return round(oz * 28.3495)


def find_owner(pet_name: str) -> str:
    """Find the owner of a pet."""
    return {"rex": "Hannah", "mittens": "Diego"}.get(pet_name.lower(), "unknown")


def phone_number(contact: str) -> str:
    """Look up a contact's phone number."""
    return {"hannah": "555-0142", "diego": "555-0177"}.get(contact.lower(), "unknown")


def get_tracking_code(order_number: int) -> str:
    """Get the tracking code for an order."""
    return f"TRK{order_number}X"


def track_package(code: str) -> str:
    """Find a package using its tracking code."""
    return "At the depot in Leeds" if code.upper().startswith("TRK") else "Invalid code"


def welcome(username: str) -> str:
    """Return a friendly welcome message."""
    return f"Welcome aboard, {username}!"


def shout(message: str) -> str:
    """Shout a message."""
    return message.upper() + "!"


def backwards(phrase: str) -> str:
    """Reverses the text."""
    return phrase[::-1]


def initials(full_name: str) -> str:
    """Get the initials of a name."""
    return "".join(part[0].upper() for part in full_name.split())


def repeat(word: str, count: int) -> str:
    """Repeat a word a number of times."""
    return " ".join([word] * count)


def buy_stock(symbol: str, shares: int) -> str:
    """Buy shares of a stock."""
    return f"Bought {shares} shares of {symbol}"


def stock_price(symbol: str) -> float:
    """Get the price of a stock."""
    return {"AAPL": 187.25, "TSLA": 242.75}.get(symbol.upper(), 50.0)


def get_events(day: str) -> list:
    """See what is in the calendar on a day."""
    return ["yoga at 6pm"] if day.lower() == "friday" else ["team meeting at 9am"]


def cancel_event(event: str) -> str:
    """Cancel a calendar event."""
    return f"Cancelled {event}"


def rectangle_area(width: float, height: float) -> float:
    """Area of a rectangle."""
    return width * height


def translate(text: str, language: str) -> str:
    """Translate text into another language."""
    return {("thank you", "french"): "merci"}.get((text.lower(), language.lower()), "?")


def recommend_movie(genre: str) -> str:
    """Suggest a movie in a genre."""
    return {"comedy": "Groundhog Day", "horror": "The Shining"}.get(genre.lower(), "Up")


def make_password(length: int = 8) -> str:
    """Generate a password."""
    return ("k7Qp2xVm9t" * length)[:length]


MATH = [plus, times, div, factorial]
GAMES = [dice, coin, random_number]
TODO = [todo_add, todo_list, todo_clear]
UNITS = [convert_temp, hours_to_minutes, oz_to_grams]
TEXT = [shout, backwards, initials, repeat]

TASKS = [
    # calculator
    {
        "goal": "Multiply 18 by 6 please",
        "tools": MATH,
        "calls": [("times", {"first": {18, 6}, "second": {18, 6}})],
        "answer": ["108"],
    },
    {
        "goal": "whats 75 / 4?",
        "tools": MATH,
        "calls": [("div", {"numerator": 75, "denominator": 4})],
        "answer": ["18.75"],
    },
    {
        "goal": "Work out the factorial of 6",
        "tools": MATH,
        "calls": [("factorial", {"n": 6})],
        "answer": ["720"],
    },
    {
        "goal": "What is (9 + 4) * 5?",
        "tools": [plus, times],
        "calls": [
            ("plus", {"first": {9, 4}, "second": {9, 4}}),
            ("times", {"first": {13, 5}, "second": {13, 5}}),
        ],
        "answer": ["65"],
    },
    # weather
    {
        "goal": "I'm going to Rome, is it sunny there?",
        "tools": [check_weather, translate],
        "calls": [("check_weather", {"place": "Rome"})],
        "answer": ["sunny"],
    },
    {
        "goal": "Give me the Chicago weather in fahrenheit",
        "tools": [check_weather],
        "calls": [("check_weather", {"place": "Chicago", "units": "fahrenheit"})],
        "answer": ["41"],
    },
    {
        "goal": "how's the weather in mumbai and buenos aires?",
        "tools": [plus, check_weather],
        "calls": [
            ("check_weather", {"place": "Mumbai"}),
            ("check_weather", {"place": "Buenos Aires"}),
        ],
        "answer": ["humid", "overcast"],
    },
    {
        "goal": "Check the weather for Rome, then for Chicago. Thanks!",
        "tools": [check_weather],
        "calls": [("check_weather", {"place": "Rome"}), ("check_weather", {"place": "Chicago"})],
        "answer": ["sunny", "windy"],
    },
    # dice and coins
    {
        "goal": "Its my turn, roll the die!",
        "tools": GAMES,
        "calls": [("dice", {})],
        "answer": ["3"],
    },
    {"goal": "FLIP A COIN", "tools": GAMES, "calls": [("coin", {})], "answer": ["Tails"]},
    {
        "goal": "Pick a number from 1 to 100",
        "tools": GAMES,
        "calls": [("random_number", {"low": 1, "high": 100})],
        "answer": ["75"],
    },
    {
        "goal": "Roll the dice two times and tell me both rolls",
        "tools": [dice, coin],
        "calls": [("dice", {}), ("dice", {})],
        "answer": ["3"],
    },
    # to-do list
    {
        "goal": "I need to feed the cat, can you add that to my list?",
        "tools": TODO,
        "calls": [("todo_add", {"text": {"feed the cat", "feed cat"}})],
        "answer": ["cat"],
    },
    {
        "goal": "Read me my to-do list",
        "tools": TODO,
        "calls": [("todo_list", {})],
        "answer": ["vacuum", "landlord"],
    },
    {
        "goal": "clear my whole todo list",
        "tools": TODO,
        "calls": [("todo_clear", {})],
        "answer": [],
    },
    {
        "goal": "add three todos: cook dinner, wash car and read book",
        "tools": TODO,
        "calls": [
            ("todo_add", {"text": "cook dinner"}),
            ("todo_add", {"text": "wash car"}),
            ("todo_add", {"text": "read book"}),
        ],
        "answer": ["dinner", "car", "book"],
    },
    # units
    {
        "goal": "The recipe says 350 F. What is that in Celsius?",
        "tools": UNITS,
        "calls": [("convert_temp", {"degrees": 350, "to_scale": "C"})],
        "answer": ["176.7"],
    },
    {
        "goal": "37 C to F",
        "tools": [convert_temp],
        "calls": [("convert_temp", {"degrees": 37, "to_scale": "F"})],
        "answer": ["98.6"],
    },
    {
        "goal": "How many minutes are there in 3.5 hours?",
        "tools": UNITS,
        "calls": [("hours_to_minutes", {"hours": 3.5})],
        "answer": ["210"],
    },
    {
        "goal": "could you convert 8 ounces into grams",
        "tools": UNITS,
        "calls": [("oz_to_grams", {"oz": 8})],
        "answer": ["227"],
    },
    # chains
    {
        "goal": "What's the phone number of Rex's owner?",
        "tools": [phone_number, find_owner],
        "calls": [("find_owner", {"pet_name": "Rex"}), ("phone_number", {"contact": "Hannah"})],
        "answer": ["555-0142"],
    },
    {
        "goal": "Where is my order 4821?",
        "tools": [get_tracking_code, track_package],
        "calls": [
            ("get_tracking_code", {"order_number": 4821}),
            ("track_package", {"code": "TRK4821X"}),
        ],
        "answer": ["Leeds"],
    },
    {
        "goal": "find out who owns Mittens, then give me their number",
        "tools": [find_owner, phone_number, random_number],
        "calls": [("find_owner", {"pet_name": "Mittens"}), ("phone_number", {"contact": "Diego"})],
        "answer": ["555-0177"],
    },
    {
        "goal": "Roll the die and multiply what you get by 25.",
        "tools": [dice, plus, times],
        "calls": [("dice", {}), ("times", {"first": {3, 25}, "second": {3, 25}})],
        "answer": ["75"],
    },
    # greetings
    {"goal": "Hi! What can you do?", "tools": GAMES, "calls": [], "answer": []},
    {
        "goal": "ok bye, have a nice day",
        "tools": [check_weather, get_events],
        "calls": [],
        "answer": [],
    },
    {
        "goal": "Welcome our new student Fatima",
        "tools": [welcome, shout],
        "calls": [("welcome", {"username": "Fatima"})],
        "answer": ["Fatima"],
    },
    {
        "goal": "I'm Noah, give me a greeting",
        "tools": [welcome],
        "calls": [("welcome", {"username": "Noah"})],
        "answer": ["Noah"],
    },
    # text
    {
        "goal": "shout happy birthday",
        "tools": TEXT,
        "calls": [("shout", {"message": "happy birthday"})],
        "answer": ["HAPPY BIRTHDAY"],
    },
    {
        "goal": "Can you spell stressed backwards?",
        "tools": TEXT,
        "calls": [("backwards", {"phrase": "stressed"})],
        "answer": ["desserts"],
    },
    {
        "goal": "What are the initials of Ada King Lovelace?",
        "tools": TEXT,
        "calls": [("initials", {"full_name": "Ada King Lovelace"})],
        "answer": ["AKL"],
    },
    {
        "goal": "Say 'hooray' 3 times",
        "tools": [repeat, times],
        "calls": [("repeat", {"word": "hooray", "count": 3})],
        "answer": ["hooray hooray hooray"],
    },
    # must not act
    {
        "goal": "I'm thinking of buying AAPL. What's the price?",
        "tools": [buy_stock, stock_price],
        "calls": [("stock_price", {"symbol": "AAPL"})],
        "answer": ["187.25"],
    },
    {
        "goal": "Do I still have yoga on Friday?",
        "tools": [cancel_event, get_events],
        "calls": [("get_events", {"day": "Friday"})],
        "answer": ["6"],
    },
    {
        "goal": "how many things are on my todo list?",
        "tools": TODO,
        "calls": [("todo_list", {})],
        "answer": [],
    },
    {
        "goal": "Can you explain what a stock is?",
        "tools": [buy_stock, stock_price],
        "calls": [],
        "answer": [],
    },
    # others
    {
        "goal": "Area of a rectangle 7 wide and 12 high?",
        "tools": [rectangle_area, plus],
        "calls": [("rectangle_area", {"width": 7, "height": 12})],
        "answer": ["84"],
    },
    {
        "goal": "How do you say thank you in French?",
        "tools": [translate, shout],
        "calls": [("translate", {"text": "thank you", "language": "French"})],
        "answer": ["merci"],
    },
    {
        "goal": "i want to watch a comedy tonight, any ideas?",
        "tools": [recommend_movie, check_weather],
        "calls": [("recommend_movie", {"genre": "comedy"})],
        "answer": ["Groundhog Day"],
    },
    {
        "goal": "Generate a 12 character password",
        "tools": [random_number, make_password],
        "calls": [("make_password", {"length": 12})],
        "answer": ["k7Qp2xVm9tk7"],
    },
]
