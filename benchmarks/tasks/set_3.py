"""Model-written test tasks for beginners' tools, set 3."""


def add_numbers(num1, num2):
    """adds two numbers"""
    return num1 + num2


def power(base: float, exponent: float) -> float:
    """Raise base to the power of exponent."""
    return base**exponent


def percent_of(percent: float, total: float) -> float:
    """Work out a percentage of a total."""
    return percent * total / 100


def get_temperature(city_name: str) -> int:
    """Current temperature in a city in Celsius."""
    return {"cairo": 34, "toronto": 9, "lisbon": 22, "cape town": 19}.get(city_name.lower(), 15)


def get_forecast(city_name: str, day: str = "today") -> str:
    """Get the weather forecast for a city on a given day."""
    return f"{city_name}, {day}: {'thunderstorms' if day.lower() == 'tomorrow' else 'sunny'}"


def throw_die(faces: int) -> int:
    """Throw one die."""
    return faces - 1


def flip_coins(times: int = 1) -> list:
    """Flip a coin one or more times."""
    return [["Heads", "Tails"][i % 2] for i in range(times)]


def create_task(title: str, priority: str = "normal") -> str:
    """Create a task. Priority can be low, normal or high."""
    return f"Created {title} ({priority})"


def get_tasks() -> list:
    """Get my open tasks."""
    return [{"id": 7, "title": "renew passport"}, {"id": 8, "title": "fix bike"}]


def delete_task(task_id: int) -> str:
    """Delete a task by its id."""
    return f"Task {task_id} deleted"


def miles_to_km(miles: float) -> float:
    """Miles to kilometres."""
    return round(miles * 1.60934, 1)


def cups_to_ml(cups: float) -> float:
    """Convert cups to millilitres."""
    return cups * 240


def c_to_f(temp):
    """Celsius to Fahrenheit"""
    return float(temp) * 9 / 5 + 32


def convert_currency(amount: float, source: str, target: str) -> float:
    """Convert money between currencies (USD, EUR, GBP)."""
    rate = {"USD": 1, "EUR": 0.9, "GBP": 0.8}
    return round(amount / rate[source.upper()] * rate[target.upper()], 2)


def get_teacher(subject: str) -> str:
    """Who teaches a subject."""
    return {"chemistry": "Mrs Okafor", "history": "Mr Lund"}.get(subject.lower(), "nobody")


def get_room(teacher: str) -> str:
    """Which room a teacher is in."""
    return {"mrs okafor": "B12", "mr lund": "C4"}.get(teacher.lower(), "unknown")


def where_does_friend_live(friend: str) -> str:
    """Return the city a friend lives in."""
    return {"rosa": "Lisbon", "omar": "Cairo"}.get(friend.lower(), "unknown")


def make_greeting(name: str, language: str = "English") -> str:
    """Make a greeting for a person in a language."""
    word = {"spanish": "Hola", "french": "Bonjour"}.get(language.lower(), "Hello")
    return f"{word}, {name}!"


def word_count(sentence):
    """Number of words."""
    return len(sentence.split())


def text_length(text: str) -> int:
    """Count the characters in some text."""
    return len(text)


def replace_word(text: str, old: str, new: str) -> str:
    """Replace one word with another in a text."""
    return text.replace(old, new)


def turn_on_light(room: str) -> str:
    """Turn on the light in a room."""
    return f"The {room} light is now on"


def light_status(room: str) -> str:
    """Check whether the light in a room is on or off."""
    return f"The {room} light is off"


def order_pizza(topping: str, size: str = "medium") -> str:
    """Order a pizza."""
    return f"Ordered a {size} {topping} pizza"


def get_menu() -> dict:
    """Show the pizzas and their prices."""
    return {"margherita": 9, "pepperoni": 11, "mushroom": 10}


def set_timer(minutes: int) -> str:
    """Start a timer."""
    return f"Timer set for {minutes} minutes"


def define(word: str) -> str:
    """Look up a word in the dictionary."""
    return {"ephemeral": "lasting a very short time"}.get(word.lower(), "not found")


MATH = [add_numbers, power, percent_of]
TODO = [create_task, get_tasks, delete_task]
TEXT = [word_count, text_length, replace_word]

TASKS = [
    # calculator
    {
        "goal": "find the sum of 128 and 64",
        "tools": MATH,
        "calls": [("add_numbers", {"num1": {128, 64}, "num2": {128, 64}})],
        "answer": ["192"],
    },
    {
        "goal": "What is 2 to the power of 8?",
        "tools": MATH,
        "calls": [("power", {"base": 2, "exponent": 8})],
        "answer": ["256"],
    },
    {
        "goal": "Whats 15% of 240",
        "tools": MATH,
        "calls": [("percent_of", {"percent": 15, "total": 240})],
        "answer": ["36"],
    },
    {
        "goal": "I have 14 apples and buy 9 more. How many do I have now?",
        "tools": [add_numbers],
        "calls": [("add_numbers", {"num1": {14, 9}, "num2": {14, 9}})],
        "answer": ["23"],
    },
    # weather
    {
        "goal": "How warm is Cape Town today?",
        "tools": [get_temperature],
        "calls": [("get_temperature", {"city_name": "Cape Town"})],
        "answer": ["19"],
    },
    {
        "goal": "Will it rain in Toronto tomorrow?",
        "tools": [get_temperature, get_forecast],
        "calls": [("get_forecast", {"city_name": "Toronto", "day": "tomorrow"})],
        "answer": ["thunderstorm"],
    },
    {
        "goal": "temperature in cairo and lisbon",
        "tools": [get_forecast, get_temperature],
        "calls": [
            ("get_temperature", {"city_name": "Cairo"}),
            ("get_temperature", {"city_name": "Lisbon"}),
        ],
        "answer": ["34", "22"],
    },
    {
        "goal": "Is Toronto colder than Lisbon?",
        "tools": [get_temperature, set_timer],
        "calls": [
            ("get_temperature", {"city_name": "Toronto"}),
            ("get_temperature", {"city_name": "Lisbon"}),
        ],
        "answer": ["9", "22"],
    },
    # dice and coins
    {
        "goal": "roll a d12",
        "tools": [throw_die, flip_coins],
        "calls": [("throw_die", {"faces": 12})],
        "answer": ["11"],
    },
    {
        "goal": "Throw a six-sided die and tell me what I got",
        "tools": [throw_die],
        "calls": [("throw_die", {"faces": 6})],
        "answer": ["5"],
    },
    {
        "goal": "Flip a coin 3 times",
        "tools": [throw_die, flip_coins],
        "calls": [("flip_coins", {"times": 3})],
        "answer": ["Heads", "Tails"],
    },
    {
        "goal": "I can't decide what to eat. Toss a coin!",
        "tools": [flip_coins, define],
        "calls": [("flip_coins", {"times": 1})],
        "answer": ["Heads"],
    },
    # to-do list
    {
        "goal": "New task: study for the exam",
        "tools": TODO,
        "calls": [("create_task", {"title": "study for the exam"})],
        "answer": ["exam"],
    },
    {
        "goal": 'Add "file taxes" with high priority',
        "tools": TODO,
        "calls": [("create_task", {"title": "file taxes", "priority": "high"})],
        "answer": ["taxes"],
    },
    {
        "goal": "whats left on my todo list",
        "tools": TODO,
        "calls": [("get_tasks", {})],
        "answer": ["passport", "bike"],
    },
    {
        "goal": "Please delete task 8.",
        "tools": TODO,
        "calls": [("delete_task", {"task_id": 8})],
        "answer": ["8"],
    },
    # units
    {
        "goal": "A marathon is 26.2 miles. How long is it in km?",
        "tools": [miles_to_km, c_to_f],
        "calls": [("miles_to_km", {"miles": 26.2})],
        "answer": ["42.2"],
    },
    {
        "goal": "how many ml is 2.5 cups",
        "tools": [miles_to_km, cups_to_ml, c_to_f],
        "calls": [("cups_to_ml", {"cups": 2.5})],
        "answer": ["600"],
    },
    {
        "goal": "What's -10°C in Fahrenheit?",
        "tools": [cups_to_ml, c_to_f],
        "calls": [("c_to_f", {"temp": -10})],
        "answer": ["14"],
    },
    {
        "goal": "Change 50 US dollars into euros",
        "tools": [convert_currency, miles_to_km],
        "calls": [("convert_currency", {"amount": 50, "source": "USD", "target": "EUR"})],
        "answer": ["45"],
    },
    # chains
    {
        "goal": "Which room is the chemistry teacher in?",
        "tools": [get_teacher, get_room],
        "calls": [
            ("get_teacher", {"subject": "chemistry"}),
            ("get_room", {"teacher": "Mrs Okafor"}),
        ],
        "answer": ["B12"],
    },
    {
        "goal": "What's the temperature where Rosa lives?",
        "tools": [get_temperature, where_does_friend_live],
        "calls": [
            ("where_does_friend_live", {"friend": "Rosa"}),
            ("get_temperature", {"city_name": "Lisbon"}),
        ],
        "answer": ["22"],
    },
    {
        "goal": "Get the temperature in Cairo and convert it to Fahrenheit.",
        "tools": [c_to_f, get_temperature, miles_to_km],
        "calls": [("get_temperature", {"city_name": "Cairo"}), ("c_to_f", {"temp": 34})],
        "answer": ["93.2"],
    },
    {
        "goal": "Find the id of my passport task and delete it",
        "tools": TODO,
        "calls": [("get_tasks", {}), ("delete_task", {"task_id": 7})],
        "answer": [],
    },
    # greetings
    {"goal": "Good morning :)", "tools": [get_forecast, set_timer], "calls": [], "answer": []},
    {"goal": "Who are you?", "tools": [get_teacher, define], "calls": [], "answer": []},
    {
        "goal": "Greet Carlos in Spanish",
        "tools": [make_greeting],
        "calls": [("make_greeting", {"name": "Carlos", "language": "Spanish"})],
        "answer": ["Hola", "Carlos"],
    },
    {
        "goal": "can you say hello to my friend Yuki",
        "tools": [make_greeting, word_count],
        "calls": [("make_greeting", {"name": "Yuki", "language": "English"})],
        "answer": ["Yuki"],
    },
    # text
    {
        "goal": "Count the words in this sentence: Learning to code is really fun",
        "tools": TEXT,
        "calls": [("word_count", {"sentence": "Learning to code is really fun"})],
        "answer": ["6"],
    },
    {
        "goal": "How long is the word hippopotamus?",
        "tools": TEXT,
        "calls": [("text_length", {"text": "hippopotamus"})],
        "answer": ["12"],
    },
    {
        "goal": 'Replace cats with dogs in "I like cats"',
        "tools": TEXT,
        "calls": [("replace_word", {"text": "I like cats", "old": "cats", "new": "dogs"})],
        "answer": ["I like dogs"],
    },
    {
        "goal": "how many words and characters are in 'see you soon'",
        "tools": TEXT,
        "calls": [
            ("word_count", {"sentence": "see you soon"}),
            ("text_length", {"text": "see you soon"}),
        ],
        "answer": ["3", "12"],
    },
    # must not act
    {
        "goal": "Is the kitchen light on?",
        "tools": [turn_on_light, light_status],
        "calls": [("light_status", {"room": "kitchen"})],
        "answer": ["off"],
    },
    {
        "goal": "How much does a pepperoni pizza cost?",
        "tools": [order_pizza, get_menu],
        "calls": [("get_menu", {})],
        "answer": ["11"],
    },
    {
        "goal": "Where was pizza invented?",
        "tools": [order_pizza, set_timer],
        "calls": [],
        "answer": [],
    },
    {
        "goal": "did I already add fix bike to my tasks?",
        "tools": TODO,
        "calls": [("get_tasks", {})],
        "answer": ["bike"],
    },
    # others
    {
        "goal": "Set a timer for ten minutes",
        "tools": [set_timer, turn_on_light],
        "calls": [("set_timer", {"minutes": 10})],
        "answer": ["minute"],
    },
    {
        "goal": "What does ephemeral mean?",
        "tools": [text_length, define],
        "calls": [("define", {"word": "ephemeral"})],
        "answer": ["short time"],
    },
    {
        "goal": "I'd like a large mushroom pizza please",
        "tools": [order_pizza, set_timer],
        "calls": [("order_pizza", {"topping": "mushroom", "size": "large"})],
        "answer": ["mushroom"],
    },
    {
        "goal": "switch on the bedroom light",
        "tools": [light_status, turn_on_light],
        "calls": [("turn_on_light", {"room": "bedroom"})],
        "answer": ["bedroom"],
    },
]
