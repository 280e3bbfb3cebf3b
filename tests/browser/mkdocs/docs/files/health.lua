return { status = "Suspended", message = string.upper(obj.metadata.name) }
