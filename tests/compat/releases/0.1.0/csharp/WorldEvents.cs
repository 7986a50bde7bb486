using System;

namespace Talus
{
    /// <summary>Takes one event.</summary>
    public delegate void EventCallback(in Event e);

    /// <summary>Takes all that a feed had. The span is good only until it returns.</summary>
    public delegate void FeedCallback<T>(ReadOnlySpan<T> batch);

    /// <summary>
    /// A world's queues as C# events, for one thread at a time. Adding a kind's first handler
    /// subscribes to that kind, and removing its last one ends that.
    /// </summary>
    public sealed partial class WorldEvents
    {
        private delegate int Drain<T>(World from, Span<T> to);

        private readonly World world;
        private readonly EventCallback[] handlers = new EventCallback[Constants.EventKindCount];
        private Event[] events;
        private MovedBody[] moved;
        private ChunkState[] chunks;

        // Fields, so that what was drained outlives a handler that throws.
        private int next;
        private int count;
        private bool isRaising;

        internal WorldEvents(World world) => this.world = world;

        /// <summary>Every event, before its own kind's handlers. This subscribes to nothing.</summary>
        public event EventCallback Any;

        /// <summary>The bodies that have moved or fallen asleep, with the poses to draw.</summary>
        public event FeedCallback<MovedBody> Moved;

        /// <summary>The chunks that have been shown, hidden or moved to another body.</summary>
        public event FeedCallback<ChunkState> ChunksChanged;

        /// <summary>
        /// Drains the feeds that have handlers, then gameplay events, then cosmetic ones. Call it after
        /// each step. Handlers may change or dispose the world; what they add to the queue being raised
        /// waits for the next call. If one throws, the next call goes on from the next event. Called
        /// from a handler, it does nothing.
        /// </summary>
        public void Raise()
        {
            if (isRaising) return;
            isRaising = true;
            try
            {
                RaiseFeed(ChunksChanged, ref chunks, static (from, to) => from.DrainChunks(to));
                RaiseFeed(Moved, ref moved, static (from, to) => from.DrainMoved(to));
                RaiseDrained();
                RaiseQueue(static (from, to) => from.DrainEvents(EventQueue.Gameplay, to));
                RaiseQueue(static (from, to) => from.DrainEvents(EventQueue.Cosmetic, to));
            }
            finally
            {
                isRaising = false;
            }
        }

        private void RaiseFeed<T>(FeedCallback<T> handler, ref T[] buffer, Drain<T> drain)
        {
            if (handler == null) return;
            var taken = DrainAll(ref buffer, drain);
            if (taken > 0) handler(buffer.AsSpan(0, taken));
        }

        private void RaiseQueue(Drain<Event> drain)
        {
            count = DrainAll(ref events, drain);
            next = 0;
            RaiseDrained();
        }

        // All before any handler runs, so that one which causes more of the same cannot keep this going.
        private int DrainAll<T>(ref T[] buffer, Drain<T> drain)
        {
            if (world.IsDisposed) return 0;
            buffer ??= new T[64];
            var taken = drain(world, buffer);
            while (taken == buffer.Length)
            {
                Array.Resize(ref buffer, 2 * taken);
                taken += drain(world, buffer.AsSpan(taken));
            }
            return taken;
        }

        private void RaiseDrained()
        {
            while (next < count && !world.IsDisposed)
            {
                ref readonly var e = ref events[next++];
                Any?.Invoke(e);
                // A newer library may have kinds that this wrapper does not.
                if ((uint)e.Kind < handlers.Length && !world.IsDisposed) handlers[(int)e.Kind]?.Invoke(e);
            }
        }

        private void Add(EventKind kind, EventCallback handler) => Set(kind, handlers[(int)kind] + handler);

        private void Remove(EventKind kind, EventCallback handler) => Set(kind, handlers[(int)kind] - handler);

        private void Set(EventKind kind, EventCallback all)
        {
            var wanted = all != null;
            if (wanted != (handlers[(int)kind] != null) && !world.IsDisposed) world.SubscribeEvents(kind, wanted);
            handlers[(int)kind] = all;
        }
    }
}
