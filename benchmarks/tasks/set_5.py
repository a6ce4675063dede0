"""Model-written test tasks for beginners' tools, set 5."""


def add_numbers(first: int, second: int) -> int:
    """Add two numbers together."""
    return first + second


def times(x, y):
    """Multiplies x and y"""
    return float(x) * float(y)


def divide(numerator: float, denominator: float) -> float:
    """Divide one number by another."""
    return numerator / denominator


def square_root(n: float) -> float:
    """Return the square root of n."""
    return n**0.5


def check_weather(city_name: str) -> str:
    """Look up today's weather for a city."""
    known = {"dublin": "drizzle, 11 C", "nairobi": "sunny, 26 C", "san diego": "foggy, 18 C"}
    return known.get(city_name.lower(), "cloudy, 15 C")


def temperature_in(place):
    """current temperature"""
    return {"helsinki": 3, "athens": 24}.get(place.lower(), 16)


def roll_die(sides: int = 6) -> int:
    """Roll one die and return the number it lands on."""
    return sides * 2 // 3


def toss_coin() -> str:
    """Toss a coin."""
    return "tails"


def roll_many(how_many: int, sides: int = 6) -> str:
    """Roll several dice and add them up."""
    return f"total: {sum((i * 5 + 3) % sides + 1 for i in range(how_many))}"


def add_todo(item: str) -> str:
    """Add an item to the to-do list."""
    return f"Added: {item}"


def show_todos() -> list[str]:
    """Show everything on the to-do list."""
    return ["laundry", "call dentist", "pay rent"]


def mark_done(number: int) -> str:
    """Mark the to-do with this number as done."""
    return f"Finished: {show_todos()[number - 1]}"


def clear_todos() -> str:
    """Delete everything on the to-do list."""
    return "The list is now empty."


def c_to_f(celsius: float) -> float:
    """Convert Celsius to Fahrenheit."""
    return round(celsius * 9 / 5 + 32, 1)


def f_to_c(fahrenheit: float) -> float:
    """Convert Fahrenheit to Celsius."""
    return round((fahrenheit - 32) * 5 / 9, 1)


def miles_to_km(miles):
    """miles -> km"""
    return round(float(miles) * 1.609, 1)


def kg_to_pounds(kg: float) -> float:
    """Turn kilograms into pounds."""
    return round(kg * 2.2046, 1)


def get_capital(country: str) -> str:
    """Get the capital city of a country."""
    return {"kenya": "Nairobi", "ireland": "Dublin"}.get(country.lower(), "unknown")


def find_student_id(name: str) -> int:
    """Find a student's ID number from their name."""
    return {"priya": 417, "marcus": 582}.get(name.lower(), 0)


def get_grade(student_id: int) -> str:
    """Get the grade for a student ID."""
    return {417: "93 percent", 582: "71 percent"}.get(student_id, "no such student")


def my_location() -> str:
    """Return the city the user is in."""
    return "San Diego"


def who_wrote(title: str) -> str:
    """Return the author of a book."""
    return {"matilda": "Roald Dahl"}.get(title.lower(), "unknown")


def birth_year(person: str) -> int:
    """Return the year a person was born."""
    return {"roald dahl": 1916}.get(person.lower(), 0)


def greet(name: str) -> str:
    """Greet someone by name."""
    return f"Hello, {name}! Nice to meet you."


def count_words(text: str) -> int:
    """Count the words in some text."""
    return len(text.split())


def reverse(s):
    """Reverse a string."""
    return s[::-1]


def shout(message: str) -> str:
    """Return the message in capital letters."""
    return message.upper()


def count_letter(word: str, letter: str) -> int:
    """Count how many times a letter appears in a word."""
    return word.lower().count(letter.lower())


def send_email(to: str, body: str) -> str:
    """Send an email."""
    return f"Sent to {to}: {body}"


def get_balance() -> int:
    """Check the bank balance in dollars."""
    return 348


def withdraw(amount: int) -> str:
    """Take money out of the account."""
    return f"Withdrew {amount} dollars."


def order_pizza(topping: str, size: str = "medium") -> str:
    """Order a pizza."""
    return f"Ordered a {size} {topping} pizza, arriving in 35 minutes."


def pizza_price(size: str) -> int:
    """Price of a small, medium or large pizza."""
    return {"small": 8, "medium": 11, "large": 14}.get(size.lower(), 0)


def tell_joke() -> str:
    """Tell a joke."""
    return "Why do programmers like dark mode? Because light attracts bugs."


def calculate_tip(bill: float, percent: float = 15) -> float:
    """Work out the tip for a restaurant bill."""
    return round(bill * percent / 100, 2)


def is_prime(number: int) -> bool:
    """Check if a number is prime."""
    return number > 1 and all(number % i for i in range(2, number))


TASKS = [
    # calculator
    {
        "goal": "What's 148 plus 267?",
        "tools": [add_numbers, times, divide],
        "calls": [("add_numbers", {"first": 148, "second": 267})],
        "answer": ["415"],
    },
    {
        "goal": "what is 23 x 19",
        "tools": [add_numbers, times],
        "calls": [("times", {"x": {23, "23"}, "y": {19, "19"}})],
        "answer": ["437"],
    },
    {
        "goal": "Add 14 and 22, then divide the result by 8.",
        "tools": [add_numbers, times, divide, square_root],
        "calls": [
            ("add_numbers", {"first": 14, "second": 22}),
            ("divide", {"numerator": 36, "denominator": 8}),
        ],
        "answer": ["4.5"],
    },
    {
        "goal": "Can you find the square root of 729 for me?",
        "tools": [divide, square_root],
        "calls": [("square_root", {"n": 729})],
        "answer": ["27"],
    },
    # weather
    {
        "goal": "How's the weather in Dublin today?",
        "tools": [check_weather],
        "calls": [("check_weather", {"city_name": "Dublin"})],
        "answer": ["11"],
    },
    {
        "goal": "do i need a jacket in san diego",
        "tools": [check_weather, tell_joke],
        "calls": [("check_weather", {"city_name": "San Diego"})],
        "answer": ["18"],
    },
    {
        "goal": "Tell me the weather in Nairobi and Dublin please",
        "tools": [check_weather, c_to_f],
        "calls": [
            ("check_weather", {"city_name": "Nairobi"}),
            ("check_weather", {"city_name": "Dublin"}),
        ],
        "answer": ["26", "11"],
    },
    {
        "goal": "Which is warmer right now, Helsinki or Athens?",
        "tools": [temperature_in],
        "calls": [
            ("temperature_in", {"place": "Helsinki"}),
            ("temperature_in", {"place": "Athens"}),
        ],
        "answer": ["24"],
    },
    # dice and coins
    {
        "goal": "Roll a dice",
        "tools": [roll_die, toss_coin],
        "calls": [("roll_die", {"sides": 6})],
        "answer": ["4"],
    },
    {
        "goal": "heads or tails?",
        "tools": [roll_die, toss_coin],
        "calls": [("toss_coin", {})],
        "answer": ["tails"],
    },
    {
        "goal": "Flip a coin and roll a 20-sided die.",
        "tools": [roll_die, toss_coin, add_numbers],
        "calls": [("toss_coin", {}), ("roll_die", {"sides": 20})],
        "answer": ["tails", "13"],
    },
    {
        "goal": "Roll five dice and tell me the total",
        "tools": [roll_many],
        "calls": [("roll_many", {"how_many": 5, "sides": 6})],
        "answer": ["16"],
    },
    # to-do list
    {
        "goal": "Put walk the dog on my to-do list",
        "tools": [add_todo, show_todos],
        "calls": [("add_todo", {"item": "walk the dog"})],
        "answer": [],
    },
    {
        "goal": "What do I have to do today?",
        "tools": [add_todo, show_todos, mark_done],
        "calls": [("show_todos", {})],
        "answer": ["laundry", "dentist", "rent"],
    },
    {
        "goal": "add 'buy stamps' and 'clean my room' to my todos",
        "tools": [add_todo, show_todos],
        "calls": [("add_todo", {"item": "buy stamps"}), ("add_todo", {"item": "clean my room"})],
        "answer": [],
    },
    {
        "goal": "I finished number 2, please tick it off.",
        "tools": [add_todo, mark_done, clear_todos],
        "calls": [("mark_done", {"number": 2})],
        "answer": ["dentist"],
    },
    # unit conversion
    {
        "goal": "Convert 35 degrees Celsius to Fahrenheit",
        "tools": [f_to_c, c_to_f],
        "calls": [("c_to_f", {"celsius": 35})],
        "answer": ["95"],
    },
    {
        "goal": "My recipe says 350F. What is that in celsius?",
        "tools": [c_to_f, f_to_c],
        "calls": [("f_to_c", {"fahrenheit": 350})],
        "answer": ["176.7"],
    },
    {
        "goal": "how many kilometers is 26.2 miles",
        "tools": [miles_to_km, kg_to_pounds, c_to_f],
        "calls": [("miles_to_km", {"miles": {26.2, "26.2"}})],
        "answer": ["42.2"],
    },
    {
        "goal": "My suitcase weighs 23kg, how much is that in lbs?",
        "tools": [miles_to_km, kg_to_pounds],
        "calls": [("kg_to_pounds", {"kg": 23})],
        "answer": ["50.7"],
    },
    # chained look-ups
    {
        "goal": "Look up the capital of Kenya and tell me the weather there.",
        "tools": [get_capital, check_weather],
        "calls": [
            ("get_capital", {"country": "Kenya"}),
            ("check_weather", {"city_name": "Nairobi"}),
        ],
        "answer": ["26"],
    },
    {
        "goal": "What grade did Priya get?",
        "tools": [get_grade, find_student_id],
        "calls": [("find_student_id", {"name": "Priya"}), ("get_grade", {"student_id": 417})],
        "answer": ["93"],
    },
    {
        "goal": "what's the weather like where I am?",
        "tools": [my_location, check_weather],
        "calls": [("my_location", {}), ("check_weather", {"city_name": "San Diego"})],
        "answer": ["18"],
    },
    {
        "goal": "When was the author of Matilda born?",
        "tools": [who_wrote, birth_year, get_capital],
        "calls": [("who_wrote", {"title": "Matilda"}), ("birth_year", {"person": "Roald Dahl"})],
        "answer": ["1916"],
    },
    # greetings and small talk
    {"goal": "Hi there!", "tools": [add_numbers, check_weather], "calls": [], "answer": []},
    {
        "goal": "Say hello to Mateo",
        "tools": [greet],
        "calls": [("greet", {"name": "Mateo"})],
        "answer": ["Mateo"],
    },
    {
        "goal": "My name is Aisha. Can you greet me?",
        "tools": [tell_joke, greet],
        "calls": [("greet", {"name": "Aisha"})],
        "answer": ["Aisha"],
    },
    {
        "goal": "thanks, that was really helpful",
        "tools": [add_todo, show_todos],
        "calls": [],
        "answer": [],
    },
    # text utilities
    {
        "goal": 'How many words are in "my cat sleeps on the warm laptop"?',
        "tools": [count_words, count_letter, reverse],
        "calls": [("count_words", {"text": "my cat sleeps on the warm laptop"})],
        "answer": ["7"],
    },
    {
        "goal": "spell pineapple backwards",
        "tools": [shout, reverse],
        "calls": [("reverse", {"s": "pineapple"})],
        "answer": ["elppaenip"],
    },
    {
        "goal": "Make this uppercase: dinner is ready",
        "tools": [count_words, reverse, shout],
        "calls": [("shout", {"message": "dinner is ready"})],
        "answer": ["DINNER IS READY"],
    },
    {
        "goal": "How many r's are there in strawberry?",
        "tools": [count_words, count_letter],
        "calls": [("count_letter", {"word": "strawberry", "letter": "r"})],
        "answer": ["3"],
    },
    # questions that must not trigger the acting tool
    {
        "goal": "How much money do I have?",
        "tools": [withdraw, get_balance],
        "calls": [("get_balance", {})],
        "answer": ["348"],
    },
    {
        "goal": "How much does a large pizza cost?",
        "tools": [order_pizza, pizza_price],
        "calls": [("pizza_price", {"size": "large"})],
        "answer": ["14"],
    },
    {
        "goal": "Is laundry still on my list?",
        "tools": [add_todo, clear_todos, show_todos],
        "calls": [("show_todos", {})],
        "answer": ["laundry"],
    },
    {"goal": "What does cc mean in an email?", "tools": [send_email], "calls": [], "answer": []},
    # others
    {
        "goal": "I'm bored, tell me something funny",
        "tools": [tell_joke, roll_die],
        "calls": [("tell_joke", {})],
        "answer": ["bugs"],
    },
    {
        "goal": "What's a 20% tip on a $65 bill?",
        "tools": [calculate_tip],
        "calls": [("calculate_tip", {"bill": 65, "percent": 20})],
        "answer": ["13"],
    },
    {
        "goal": "Is 91 prime?",
        "tools": [square_root, is_prime],
        "calls": [("is_prime", {"number": 91})],
        "answer": [],
    },
    {
        "goal": "I'd like a small mushroom pizza please",
        "tools": [order_pizza, tell_joke],
        "calls": [("order_pizza", {"topping": {"mushroom", "mushrooms"}, "size": "small"})],
        "answer": ["35"],
    },
]
