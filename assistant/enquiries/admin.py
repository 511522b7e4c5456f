from assistant.enquiries import configuration, inbox

__all__ = ["configuration", "inbox"]
