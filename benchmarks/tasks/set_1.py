"""Model-written test tasks for beginners' tools, set 1."""


def add(a: float, b: float) -> float:
    """Add two numbers."""
    return a + b


def subtract(a: float, b: float) -> float:
    """Subtract b from a."""
    return a - b


def multiply(a: float, b: float) -> float:
    """Multiply two numbers."""
    return a * b


def divide(a: float, b: float) -> float:
    """Divide a by b."""
    return a / b


def get_weather(city: str) -> str:
    """Get the current weather for a city."""
    data = {
        "paris": "18C, cloudy",
        "tokyo": "24C, sunny",
        "london": "12C, rainy",
        "new york": "21C, windy",
        "madrid": "31C, clear",
    }
    return data.get(city.lower(), "No data")


def roll_dice(sides: int = 6) -> int:
    """Roll a die with the given number of sides."""
    return sides * 2 // 3


def flip_coin() -> str:
    """Flip a coin."""
    return "heads"


def add_task(task: str) -> str:
    """Add a task to the to-do list."""
    return f"Added: {task}"


def list_tasks() -> list:
    """Show all tasks on the to-do list."""
    return ["laundry", "homework", "call dentist"]


def remove_task(task: str) -> str:
    """Remove a task from the to-do list."""
    return f"Removed: {task}"


def celsius_to_fahrenheit(celsius: float) -> float:
    """Convert Celsius to Fahrenheit."""
    return celsius * 9 / 5 + 32


def fahrenheit_to_celsius(fahrenheit: float) -> float:
    """Convert Fahrenheit to Celsius."""
    return round((fahrenheit - 32) * 5 / 9, 1)


def km_to_miles(km):
    """km to miles"""
    return round(float(km) * 0.621371, 1)


def get_capital(country: str) -> str:
    """Return the capital city of a country."""
    return {"france": "Paris", "japan": "Tokyo", "spain": "Madrid"}.get(country.lower(), "?")


def get_user_id(username: str) -> int:
    """Look up a user's id by username."""
    return {"alice": 101, "bob": 202}.get(username.lower(), 0)


def get_email(user_id: int) -> str:
    """Get the email address for a user id."""
    return {101: "wonder@example.com", 202: "builder@example.com"}.get(user_id, "Not found")


def greet(name: str) -> str:
    """Greet someone by name."""
    return f"Hello, {name}!"


def count_words(text: str) -> int:
    """Count the words in a text."""
    return len(text.split())


def reverse_string(s):
    """Reverse a string."""
    return s[::-1]


def count_letter(word: str, letter: str) -> int:
    """Count how many times a letter appears in a word."""
    return word.lower().count(letter.lower())


def send_email(to: str, message: str) -> str:
    """Send an email."""
    return f"Sent to {to}: {message}"


def read_inbox() -> str:
    """Read the newest emails."""
    return "Unread email from Priya about lunch"


def get_time() -> str:
    """Get the current time."""
    return "10:42"


def calculate_tip(bill: float, percent: float = 15) -> float:
    """Calculate the tip for a bill."""
    return round(bill * percent / 100, 2)


def is_prime(n: int) -> bool:
    """Check if a number is prime."""
    return n > 1 and all(n % i for i in range(2, n))


MATH = [add, subtract, multiply, divide]
TODO = [add_task, list_tasks, remove_task]
UNITS = [celsius_to_fahrenheit, fahrenheit_to_celsius, km_to_miles]

TASKS = [
    # calculator
    {
        "goal": "What is 17 + 25?",
        "tools": [add],
        "calls": [("add", {"a": {17, 25}, "b": {17, 25}})],
        "answer": ["42"],
    },
    {
        "goal": "what's 12 times 14",
        "tools": MATH,
        "calls": [("multiply", {"a": {12, 14}, "b": {12, 14}})],
        "answer": ["168"],
    },
    {
        "goal": "Subtract 19 from 100.",
        "tools": MATH,
        "calls": [("subtract", {"a": 100, "b": 19})],
        "answer": ["81"],
    },
    {
        "goal": "Add 3 and 5, then multiply the result by 7",
        "tools": [add, multiply],
        "calls": [("add", {"a": {3, 5}, "b": {3, 5}}), ("multiply", {"a": {8, 7}, "b": {8, 7}})],
        "answer": ["56"],
    },
    # weather
    {
        "goal": "What's the weather in Paris?",
        "tools": [get_weather],
        "calls": [("get_weather", {"city": "Paris"})],
        "answer": ["18"],
    },
    {
        "goal": "do i need an umbrella in london today",
        "tools": [get_weather, get_time],
        "calls": [("get_weather", {"city": "London"})],
        "answer": ["rain"],
    },
    {
        "goal": "Tell me the weather in Tokyo and New York.",
        "tools": [get_weather],
        "calls": [("get_weather", {"city": "Tokyo"}), ("get_weather", {"city": "New York"})],
        "answer": ["24", "21"],
    },
    {
        "goal": "Which is warmer right now, Madrid or London?",
        "tools": [add, get_weather],
        "calls": [("get_weather", {"city": "Madrid"}), ("get_weather", {"city": "London"})],
        "answer": ["31"],
    },
    # dice and coins
    {
        "goal": "Roll a dice",
        "tools": [roll_dice],
        "calls": [("roll_dice", {"sides": 6})],
        "answer": ["4"],
    },
    {
        "goal": "Please roll a 20-sided die for me.",
        "tools": [roll_dice, flip_coin],
        "calls": [("roll_dice", {"sides": 20})],
        "answer": ["13"],
    },
    {
        "goal": "heads or tails?",
        "tools": [roll_dice, flip_coin],
        "calls": [("flip_coin", {})],
        "answer": ["heads"],
    },
    {
        "goal": "Flip a coin and roll a die.",
        "tools": [roll_dice, flip_coin],
        "calls": [("flip_coin", {}), ("roll_dice", {"sides": 6})],
        "answer": ["heads", "4"],
    },
    # to-do list
    {
        "goal": "Add buy milk to my to-do list",
        "tools": TODO,
        "calls": [("add_task", {"task": "buy milk"})],
        "answer": ["milk"],
    },
    {
        "goal": "What do I have to do today?",
        "tools": TODO,
        "calls": [("list_tasks", {})],
        "answer": ["laundry", "homework", "dentist"],
    },
    {
        "goal": "take laundry off my list",
        "tools": TODO,
        "calls": [("remove_task", {"task": "laundry"})],
        "answer": ["laundry"],
    },
    {
        "goal": "Add 'pay rent' and 'book flights' to my tasks.",
        "tools": [add_task, list_tasks],
        "calls": [("add_task", {"task": "pay rent"}), ("add_task", {"task": "book flights"})],
        "answer": ["rent", "flights"],
    },
    # units
    {
        "goal": "Convert 25 Celsius to Fahrenheit",
        "tools": UNITS,
        "calls": [("celsius_to_fahrenheit", {"celsius": 25})],
        "answer": ["77"],
    },
    {
        "goal": "what is 95F in celsius?",
        "tools": UNITS,
        "calls": [("fahrenheit_to_celsius", {"fahrenheit": 95})],
        "answer": ["35"],
    },
    {
        "goal": "How many miles is 10 kilometers?",
        "tools": [km_to_miles],
        "calls": [("km_to_miles", {"km": 10})],
        "answer": ["6.2"],
    },
    {
        "goal": "I ran 5km this morning. How far is that in miles?",
        "tools": UNITS,
        "calls": [("km_to_miles", {"km": 5})],
        "answer": ["3.1"],
    },
    # chains
    {
        "goal": "What's the weather in the capital of Japan?",
        "tools": [get_weather, get_capital],
        "calls": [("get_capital", {"country": "Japan"}), ("get_weather", {"city": "Tokyo"})],
        "answer": ["24"],
    },
    {
        "goal": "What is alice's email address?",
        "tools": [get_user_id, get_email],
        "calls": [("get_user_id", {"username": "alice"}), ("get_email", {"user_id": 101})],
        "answer": ["wonder@example.com"],
    },
    {
        "goal": "Find the id for bob and then get his email.",
        "tools": [get_email, get_user_id],
        "calls": [("get_user_id", {"username": "bob"}), ("get_email", {"user_id": 202})],
        "answer": ["builder@example.com"],
    },
    {
        "goal": "How hot is it in Madrid in Fahrenheit?",
        "tools": [get_weather, celsius_to_fahrenheit],
        "calls": [("get_weather", {"city": "Madrid"}), ("celsius_to_fahrenheit", {"celsius": 31})],
        "answer": ["87.8"],
    },
    # greetings
    {"goal": "Hello!", "tools": [add, get_weather], "calls": [], "answer": []},
    {"goal": "how are you today?", "tools": [get_weather, get_time], "calls": [], "answer": []},
    {
        "goal": "Say hello to Maria",
        "tools": [greet],
        "calls": [("greet", {"name": "Maria"})],
        "answer": ["Maria"],
    },
    {
        "goal": "Hi, my name is Tom. Can you greet me?",
        "tools": [add, greet],
        "calls": [("greet", {"name": "Tom"})],
        "answer": ["Tom"],
    },
    # text
    {
        "goal": "How many words are in 'the quick brown fox jumps'?",
        "tools": [count_words],
        "calls": [("count_words", {"text": "the quick brown fox jumps"})],
        "answer": ["5"],
    },
    {
        "goal": "Reverse the word python",
        "tools": [count_words, reverse_string],
        "calls": [("reverse_string", {"s": "python"})],
        "answer": ["nohtyp"],
    },
    {
        "goal": "How many r's are in strawberry?",
        "tools": [count_words, count_letter],
        "calls": [("count_letter", {"word": "strawberry", "letter": "r"})],
        "answer": ["3"],
    },
    {
        "goal": 'what is "hello world" backwards',
        "tools": [count_letter, reverse_string],
        "calls": [("reverse_string", {"s": "hello world"})],
        "answer": ["dlrow olleh"],
    },
    # must not act
    {
        "goal": "Do I have any new emails?",
        "tools": [send_email, read_inbox],
        "calls": [("read_inbox", {})],
        "answer": ["Priya"],
    },
    {
        "goal": "Is homework on my to-do list?",
        "tools": TODO,
        "calls": [("list_tasks", {})],
        "answer": ["homework"],
    },
    {"goal": "What does CC mean in an email?", "tools": [send_email], "calls": [], "answer": []},
    {
        "goal": "Don't remove anything, just show my tasks.",
        "tools": [remove_task, list_tasks],
        "calls": [("list_tasks", {})],
        "answer": ["laundry", "dentist"],
    },
    # others
    {
        "goal": "What time is it?",
        "tools": [get_weather, get_time],
        "calls": [("get_time", {})],
        "answer": ["10:42"],
    },
    {
        "goal": "How much is a 20% tip on $85?",
        "tools": [calculate_tip],
        "calls": [("calculate_tip", {"bill": 85, "percent": 20})],
        "answer": ["17"],
    },
    {
        "goal": "is 97 prime",
        "tools": [add, is_prime],
        "calls": [("is_prime", {"n": 97})],
        "answer": [],
    },
    {
        "goal": "Email sam@example.com and say I will be late",
        "tools": [send_email, read_inbox],
        "calls": [("send_email", {"to": "sam@example.com"})],
        "answer": ["sam@example.com"],
    },
]
