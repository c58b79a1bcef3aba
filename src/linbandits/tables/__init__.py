"""Users' tables: from a file or a DataFrame to named arms and measurements, and back."""
