import django.db.models.deletion
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('documents', '0001_initial'),
        ('studies', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Cell',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('size', models.PositiveIntegerField()),
                ('arms_agree', models.BooleanField(null=True)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cells', to='studies.study')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Plan',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('archive', models.FileField(max_length=255, upload_to='')),
                ('archive_sha256', models.CharField(db_index=True, max_length=64)),
                ('body', models.JSONField()),
                ('sha256', models.CharField(max_length=64)),
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='plan', to='studies.study')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Case',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('archive_id', models.TextField()),
                ('strata', models.JSONField(default=list)),
                ('verdict', models.CharField(blank=True, max_length=100)),
                ('confidence', models.FloatField(null=True)),
                ('decided_at', models.DateTimeField(null=True)),
                ('file_name', models.TextField(blank=True)),
                ('inherited', models.JSONField(null=True)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='documents.document')),
                ('policy', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='documents.policy')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='studies.study')),
                ('cell', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='sampling.cell')),
            ],
            options={
                'ordering': ['key'],
                'constraints': [models.UniqueConstraint(fields=('study', 'archive_id'), name='one_case_per_archive_id')],
            },
        ),
    ]
