"""The coding lab: its steps, the sandbox and the marking. Nothing here imports Streamlit."""
