using System;

namespace Talus
{
    /// <summary>Takes one event.</summary>
    public delegate void EventCallback(in Event e);

    /// <summary>Takes a batch of a feed. The span is good only until it returns.</summary>
    public delegate void FeedCallback<T>(ReadOnlySpan<T> batch);

    /// <summary>
    /// A world's queues as C# events, for one thread at a time. Adding a kind's first handler
    /// subscribes to that kind, and removing its last one ends that.
    /// </summary>
    public sealed partial class WorldEvents
    {
        private const int BatchSize = 256;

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
        /// each step. Handlers may change or dispose the world. If one throws, the next call goes on
        /// from the next event. Called from a handler, it does nothing.
        /// </summary>
        public void Raise()
        {
            if (isRaising) return;
            isRaising = true;
            try
            {
                RaiseChunks();
                RaiseMoved();
                RaiseDrained();
                RaiseQueue(EventQueue.Gameplay);
                RaiseQueue(EventQueue.Cosmetic);
            }
            finally
            {
                isRaising = false;
            }
        }

        // A batch that is not full is the last, so a handler that moves bodies does not keep this going.
        private void RaiseMoved()
        {
            for (var taken = BatchSize; taken == BatchSize && Moved != null && !world.IsDisposed;)
            {
                taken = world.DrainMoved(moved ??= new MovedBody[BatchSize]);
                if (taken > 0) Moved(moved.AsSpan(0, taken));
            }
        }

        private void RaiseChunks()
        {
            for (var taken = BatchSize; taken == BatchSize && ChunksChanged != null && !world.IsDisposed;)
            {
                taken = world.DrainChunks(chunks ??= new ChunkState[BatchSize]);
                if (taken > 0) ChunksChanged(chunks.AsSpan(0, taken));
            }
        }

        private void RaiseQueue(EventQueue queue)
        {
            while (!world.IsDisposed)
            {
                count = world.DrainEvents(queue, events ??= new Event[BatchSize]);
                next = 0;
                RaiseDrained();
                if (count < BatchSize) return;
            }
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
