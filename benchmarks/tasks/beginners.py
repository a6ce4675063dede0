"""Model-written test tasks for beginners' tools. No rule was written with sight of them."""


def calculator(num1: float, num2: float, operation: str) -> float:
    """Do a sum. operation is add, subtract, multiply or divide."""
    if operation == "divide":
        return num1 / num2
    return {"add": num1 + num2, "subtract": num1 - num2, "multiply": num1 * num2}[operation]


def subtract(a: int, b: int) -> int:
    """Return a minus b."""
    return a - b


def power(base: int, exponent: int) -> int:
    """Raise a number to a power."""
    return base**exponent


def average(numbers: list[float]) -> float:
    """Find the average of a list of numbers."""
    return sum(numbers) / len(numbers)


def weather(town):
    """Gets the weather."""
    known = {
        "glasgow": "Rainy and 9 degrees",
        "lisbon": "Clear and 23 degrees",
        "buenos aires": "Humid and 28 degrees",
    }
    return known.get(town.lower(), "Overcast and 14 degrees")


def get_forecast(location: str, day: str = "today") -> dict:
    """Get the forecast for a location on a given day."""
    high = {"seattle": 54, "miami": 87, "denver": 41}.get(location.lower(), 65)
    return {"sky": "sunny" if day.lower() == "today" else "showers", "high_f": high}


def dice(faces: int) -> str:
    """Throw a dice with this many faces."""
    return f"You got {faces // 2 + 1}"


def coin_flip():
    """flip a coin"""
    return "Heads"


def flip_coins(count: int) -> str:
    """Flip a number of coins and say how they landed."""
    return f"{count - count // 3} heads, {count // 3} tails"


def pick_number(low: int, high: int) -> int:
    """Pick a random number from low to high."""
    return low + (high - low) * 3 // 4


def new_task(title: str, priority: str = "normal") -> str:
    """Save a new task with low, normal or high priority."""
    return f"Saved '{title}' ({priority} priority)"


def list_tasks():
    """Lists my tasks"""
    return "1. water plants 2. finish essay 3. book haircut"


def delete_task(title: str) -> str:
    """Remove a task from the list."""
    return f"Removed '{title}'"


def inches_to_cm(inches: float) -> float:
    """Change inches into centimetres."""
    return round(inches * 2.54, 2)


def cm_to_inches(cm: float) -> float:
    """Change centimetres into inches."""
    return round(cm / 2.54, 1)


def cups_to_ml(cups):
    """Cups to millilitres."""
    return round(float(cups) * 240)


def exchange(amount: float, from_currency: str, to_currency: str) -> float:
    """Convert money between USD, EUR and GBP."""
    rates = {"USD": 1.0, "EUR": 0.92, "GBP": 0.8}
    return round(amount / rates[from_currency.upper()] * rates[to_currency.upper()], 2)


def friend_city(friend: str) -> str:
    """Tell which city a friend lives in."""
    return {"noor": "Lisbon", "callum": "Glasgow"}.get(friend.lower(), "unknown")


def pet_owner(pet_name: str) -> str:
    """Find out who owns a pet."""
    return {"biscuit": "Helen"}.get(pet_name.lower(), "unknown")


def phone_number(contact: str) -> str:
    """Look up a person's phone number."""
    return {"helen": "555-0142", "grandma": "555-0177"}.get(contact.lower(), "not found")


def get_tracking_code(order_number: int) -> str:
    """Get the tracking code for an order."""
    return {2051: "ZX88Q"}.get(order_number, "not found")


def track_parcel(tracking_code: str) -> str:
    """Say where a parcel is, given its tracking code."""
    return {"ZX88Q": "At the depot in Leeds"}.get(tracking_code.upper(), "not found")


def get_height(name: str) -> int:
    """Get a player's height in cm."""
    return {"jonas": 188}.get(name.lower(), 170)


def say_hi(person):
    """says hi"""
    return f"Hi {person}, welcome to Python class!"


def is_palindrome(word: str) -> str:
    """Check whether a word reads the same backwards."""
    return "a palindrome" if word.lower() == word.lower()[::-1] else "not a palindrome"


def vowel_count(phrase: str) -> int:
    """Count the vowels."""
    return sum(ch in "aeiou" for ch in phrase.lower())


def initials(full_name: str) -> str:
    """Make initials out of a full name."""
    return "".join(part[0].upper() for part in full_name.split())


def replace_word(sentence: str, old: str, new: str) -> str:
    """Swap one word for another in a sentence."""
    return sentence.replace(old, new)


def turn_on_light(room: str) -> str:
    """Turn on the light in a room."""
    return f"The {room} light is now on."


def light_status(room: str) -> str:
    """Check whether a room's light is on or off."""
    return f"The {room} light is off."


def send_text(contact: str, message: str) -> str:
    """Send a text message to someone."""
    return f"Texted {contact}: {message}"


def set_timer(minutes: int) -> str:
    """Start a timer."""
    return f"Timer set for {minutes} minutes."


def current_time() -> str:
    """What time it is now."""
    return "10:42"


def bmi(weight_kg: float, height_m: float) -> float:
    """Calculate body mass index."""
    return round(weight_kg / height_m**2, 1)


def dog_years(age):
    """Converts a dog's age to human years"""
    return int(age) * 7


def pokemon_type(pokemon: str) -> str:
    """Look up a Pokemon's type."""
    return {"squirtle": "water", "charmander": "fire"}.get(pokemon.lower(), "normal")


TASKS = [
    # calculator
    {
        "goal": "Calculate 36 * 14",
        "tools": [calculator],
        "calls": [("calculator", {"num1": 36, "num2": 14, "operation": "multiply"})],
        "answer": ["504"],
    },
    {
        "goal": "Please subtract 38 from 125.",
        "tools": [power, subtract],
        "calls": [("subtract", {"a": 125, "b": 38})],
        "answer": ["87"],
    },
    {
        "goal": "whats 3 to the power of 5",
        "tools": [subtract, power, average],
        "calls": [("power", {"base": 3, "exponent": 5})],
        "answer": ["243"],
    },
    {
        "goal": "My test scores were 72, 88 and 95. What's my average?",
        "tools": [average, subtract],
        "calls": [("average", {"numbers": [72, 88, 95]})],
        "answer": ["85"],
    },
    # weather
    {
        "goal": "Is it raining in Glasgow?",
        "tools": [weather, current_time],
        "calls": [("weather", {"town": "Glasgow"})],
        "answer": ["rain"],
    },
    {
        "goal": "What will the weather be in Seattle tomorrow?",
        "tools": [get_forecast],
        "calls": [("get_forecast", {"location": "Seattle", "day": "tomorrow"})],
        "answer": ["showers", "54"],
    },
    {
        "goal": "weather for lisbon and buenos aires",
        "tools": [weather],
        "calls": [("weather", {"town": "Lisbon"}), ("weather", {"town": "Buenos Aires"})],
        "answer": ["23", "28"],
    },
    {
        "goal": "Compare today's forecast in Miami with Denver.",
        "tools": [get_forecast, calculator, coin_flip],
        "calls": [
            ("get_forecast", {"location": "Miami", "day": "today"}),
            ("get_forecast", {"location": "Denver", "day": "today"}),
        ],
        "answer": ["87", "41"],
    },
    # dice and coins
    {
        "goal": "roll a d12 for me",
        "tools": [dice, coin_flip],
        "calls": [("dice", {"faces": 12})],
        "answer": ["7"],
    },
    {
        "goal": "I can't decide what to eat. Toss a coin!",
        "tools": [dice, coin_flip, pick_number],
        "calls": [("coin_flip", {})],
        "answer": ["heads"],
    },
    {
        "goal": "Flip 10 coins. How many were heads?",
        "tools": [flip_coins, dice],
        "calls": [("flip_coins", {"count": 10})],
        "answer": ["7"],
    },
    {
        "goal": "Throw a six sided dice twice",
        "tools": [dice],
        "calls": [("dice", {"faces": 6}), ("dice", {"faces": 6})],
        "answer": ["4"],
    },
    # to-do list
    {
        "goal": "Remind me to renew my passport",
        "tools": [new_task, list_tasks, delete_task],
        "calls": [
            ("new_task", {"title": {"renew my passport", "renew passport", "renew your passport"}})
        ],
        "answer": [],
    },
    {
        "goal": "show my tasks",
        "tools": [new_task, list_tasks, delete_task],
        "calls": [("list_tasks", {})],
        "answer": ["water plants", "finish essay", "book haircut"],
    },
    {
        "goal": 'Add "study for exam" as a high priority task.',
        "tools": [list_tasks, new_task],
        "calls": [("new_task", {"title": "study for exam", "priority": "high"})],
        "answer": [],
    },
    {
        "goal": "Could you take book haircut off my list?",
        "tools": [new_task, delete_task],
        "calls": [("delete_task", {"title": "book haircut"})],
        "answer": ["haircut"],
    },
    # unit conversion
    {
        "goal": "27 inches in cm",
        "tools": [cm_to_inches, inches_to_cm],
        "calls": [("inches_to_cm", {"inches": 27})],
        "answer": ["68.58"],
    },
    {
        "goal": "I am 165 cm tall. How many inches is that?",
        "tools": [inches_to_cm, cm_to_inches],
        "calls": [("cm_to_inches", {"cm": 165})],
        "answer": ["65"],
    },
    {
        "goal": "How many ml are in 1.5 cups of milk?",
        "tools": [cups_to_ml, inches_to_cm, exchange],
        "calls": [("cups_to_ml", {"cups": {1.5, "1.5"}})],
        "answer": ["360"],
    },
    {
        "goal": "How much is 150 USD in EUR?",
        "tools": [exchange, calculator],
        "calls": [("exchange", {"amount": 150, "from_currency": "USD", "to_currency": "EUR"})],
        "answer": ["138"],
    },
    # chained look-ups
    {
        "goal": "What's the weather where my friend Noor lives?",
        "tools": [weather, friend_city],
        "calls": [("friend_city", {"friend": "Noor"}), ("weather", {"town": "Lisbon"})],
        "answer": ["23"],
    },
    {
        "goal": "I found a dog called Biscuit. What is the owner's phone number?",
        "tools": [pet_owner, phone_number, dog_years],
        "calls": [("pet_owner", {"pet_name": "Biscuit"}), ("phone_number", {"contact": "Helen"})],
        "answer": ["555-0142"],
    },
    {
        "goal": "Where is my order 2051?",
        "tools": [get_tracking_code, track_parcel],
        "calls": [
            ("get_tracking_code", {"order_number": 2051}),
            ("track_parcel", {"tracking_code": "ZX88Q"}),
        ],
        "answer": ["Leeds"],
    },
    {
        "goal": "Get the height of Jonas and then convert it to inches",
        "tools": [get_height, inches_to_cm, cm_to_inches],
        "calls": [("get_height", {"name": "Jonas"}), ("cm_to_inches", {"cm": 188})],
        "answer": ["74"],
    },
    # greetings and small talk
    {
        "goal": "Good morning, how are you today?",
        "tools": [weather, list_tasks],
        "calls": [],
        "answer": [],
    },
    {
        "goal": "hey what can you do",
        "tools": [calculator, dice, set_timer],
        "calls": [],
        "answer": [],
    },
    {
        "goal": "Please greet my sister Chloe.",
        "tools": [say_hi, current_time],
        "calls": [("say_hi", {"person": "Chloe"})],
        "answer": ["Chloe"],
    },
    {
        "goal": "say hi to Ben and Yuki",
        "tools": [say_hi],
        "calls": [("say_hi", {"person": "Ben"}), ("say_hi", {"person": "Yuki"})],
        "answer": ["Ben", "Yuki"],
    },
    # text utilities
    {
        "goal": "Is kayak a palindrome?",
        "tools": [vowel_count, is_palindrome],
        "calls": [("is_palindrome", {"word": "kayak"})],
        "answer": ["palindrome"],
    },
    {
        "goal": "count the vowels in the word education",
        "tools": [is_palindrome, vowel_count, initials, replace_word],
        "calls": [("vowel_count", {"phrase": "education"})],
        "answer": ["5"],
    },
    {
        "goal": "What are the initials of Grace Brewster Hopper?",
        "tools": [initials, say_hi],
        "calls": [("initials", {"full_name": "Grace Brewster Hopper"})],
        "answer": ["GBH"],
    },
    {
        "goal": "Replace 'tea' with 'coffee' in 'I drink tea every morning'",
        "tools": [replace_word, vowel_count],
        "calls": [
            (
                "replace_word",
                {"sentence": "I drink tea every morning", "old": "tea", "new": "coffee"},
            )
        ],
        "answer": ["I drink coffee every morning"],
    },
    # questions that must not trigger the acting tool
    {
        "goal": "Did I leave the kitchen light on?",
        "tools": [turn_on_light, light_status],
        "calls": [("light_status", {"room": "kitchen"})],
        "answer": ["off"],
    },
    {
        "goal": "what's Grandma's number?",
        "tools": [send_text, phone_number],
        "calls": [("phone_number", {"contact": "Grandma"})],
        "answer": ["555-0177"],
    },
    {
        "goal": "How many minutes should I boil an egg for?",
        "tools": [set_timer],
        "calls": [],
        "answer": [],
    },
    {
        "goal": "What time is it?",
        "tools": [set_timer, current_time, new_task],
        "calls": [("current_time", {})],
        "answer": ["10:42"],
    },
    # others
    {
        "goal": "I'm 1.75 m and weigh 70 kg, what is my BMI?",
        "tools": [bmi],
        "calls": [("bmi", {"weight_kg": 70, "height_m": 1.75})],
        "answer": ["22.9"],
    },
    {
        "goal": "My dog is 6. How old is she in human years?",
        "tools": [bmi, dog_years],
        "calls": [("dog_years", {"age": {6, "6"}})],
        "answer": ["42"],
    },
    {
        "goal": "what type is squirtle",
        "tools": [pokemon_type, coin_flip],
        "calls": [("pokemon_type", {"pokemon": "Squirtle"})],
        "answer": ["water"],
    },
    {
        "goal": "Give me a random number between 1 and 50",
        "tools": [coin_flip, pick_number],
        "calls": [("pick_number", {"low": 1, "high": 50})],
        "answer": ["37"],
    },
]
