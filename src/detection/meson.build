names = ['argmax', 'boxes', 'instances', 'output']
